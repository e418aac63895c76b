"""What the function and class-based views of Django, its REST framework and Flask answer to, and what guards them."""

from collections.abc import Mapping, Sequence

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.guards import is_guard
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.classes import lineage
from explorer.survey.reference.api.routers.framework import METHODS
from explorer.survey.reference.api.routers.handlers import label, place
from explorer.survey.reference.api.routers.tree import Endpoint, Handler
from explorer.survey.reference.api.routes import ANY
from explorer.survey.rules.matches import NOTHING, Expression, Kind

#: What the frameworks' own classes define: HTTP methods, or for a view set its actions.
_INHERITED = {
    name: defined.split()
    for names, defined in {
        "TemplateView ListView DetailView RedirectView Feed ArchiveIndexView PasswordChangeDoneView "
        "PasswordResetDoneView PasswordResetCompleteView ListAPIView RetrieveAPIView": "get",
        "FormView CreateView UpdateView DeleteView LoginView PasswordChangeView PasswordResetView "
        "PasswordResetConfirmView ListCreateAPIView": "get post",
        "LogoutView CreateAPIView ObtainAuthToken TokenObtainPairView TokenRefreshView TokenVerifyView": "post",
        "DestroyAPIView": "delete",
        "UpdateAPIView": "put patch",
        "RetrieveUpdateAPIView": "get put patch",
        "RetrieveDestroyAPIView": "get delete",
        "RetrieveUpdateDestroyAPIView": "get put patch delete",
        "ListModelMixin": "list",
        "CreateModelMixin": "create",
        "RetrieveModelMixin": "retrieve",
        "UpdateModelMixin": "update partial_update",
        "DestroyModelMixin": "destroy",
        "ReadOnlyModelViewSet": "list retrieve",
        "ModelViewSet": "list create retrieve update partial_update destroy",
    }.items()
    for name in names.split()
}
_REQUIRED = {"require_GET": ["get"], "require_POST": ["post"], "require_safe": ["get", "head"]}
_LISTING_METHODS = ("require_http_methods", "api_view")
_LISTING_GUARDS = ("decorators", "method_decorators")


class View:
    """A class, which the repo may or may not define."""

    def __init__(self, call: Call, written: Expression) -> None:
        self._names, self._files = call.interpreter.code.names, call.interpreter.files
        self._call, self.name = call, written.name
        self.definition = call.definition(written)
        self.classes, self._outside = lineage(self._names, self.definition) if self.definition else ([], [self.name])

    def attribute(self, name: str) -> Expression:
        found = self._member(name)
        return found.value if found else NOTHING

    def allows(self, method: str) -> bool:
        allowed = [one.text for one in self.attribute("http_method_names").each if one.string]
        return not allowed or method.lower() in allowed

    def handler(self, method: str, permissions: Expression = NOTHING) -> Handler | None:
        """Of one method of the class, if it has it."""
        own = self._member(method)
        if not own and not any(method in _INHERITED.get(base, ()) for base in self._outside):
            return None
        where = own or self.definition
        guards = self._guards(permissions) + (decorator_guards(self._decorators(own)) if own else ())
        name = f"{self.name}.{method}" if own or method not in METHODS else self.name
        return Handler(name, place(where) if where else None, guards)

    def endpoints(self, actions: Mapping[str, str] | None = None) -> list[Endpoint]:
        """`actions` names the method of the class for each HTTP method, where they differ."""
        actions = actions or {method: method for method in METHODS if method not in ("head", "options")}
        found = ((method, self.handler(action)) for method, action in actions.items() if self.allows(method))
        return [Endpoint(method, handler) for method, handler in found if handler]

    def whole(self) -> Handler:
        return Handler(self.name, place(self.definition) if self.definition else None, self._guards())

    def _guards(self, permissions: Expression = NOTHING) -> tuple[str, ...]:
        bases = [base.rpartition(".")[2] for one in self.classes for base in one.bases]
        mixins = [base for base in bases if base.endswith("Mixin") and is_guard(base)]
        dispatch = filter(None, [*self.classes[:1], self._member("dispatch")])
        decorators = [decorator for one in dispatch for decorator in self._decorators(one)]
        wrappers = [one for name in _LISTING_GUARDS for one in self.attribute(name).each if is_guard(one.name)]
        return (*mixins, *decorator_guards(decorators), *map(label, wrappers), *self._permissions(permissions))

    def _permissions(self, of_action: Expression) -> list[str]:
        if self._member("get_permissions"):
            return ["get_permissions"]
        is_api = any(base.endswith(("APIView", "ViewSet")) for base in self._outside) and self.definition
        stated = of_action or self.attribute("permission_classes")
        return _named(stated or (_default_permissions(self._call) if is_api else NOTHING))

    def _member(self, name: str) -> Binding | None:
        return self._names.member(self.definition, name) if self.definition else None

    def _decorators(self, definition: Binding) -> list[Expression]:
        block = self._files.block_of(definition)
        return block.decorators if block else []


def function_endpoints(call: Call, written: Expression, wrappers: Sequence[Expression] = ()) -> list[Endpoint]:
    handler, definition = call.handler(written), call.definition(written)
    block = call.interpreter.files.block_of(definition) if definition else None
    decorators = [*wrappers, *(block.decorators if block else ())]
    methods = [ANY]
    for decorator in decorators:
        if decorator.name in _LISTING_METHODS:
            listed = decorator.get(0, "http_method_names")
            methods = [one.text for one in listed.each if one.string] or [ANY if listed else "get"]
        methods = _REQUIRED.get(decorator.name, methods)
    guards, names = handler.guards + decorator_guards(decorators), {decorator.name for decorator in decorators}
    if "api_view" in names and "permission_classes" not in names:
        guards += tuple(_named(_default_permissions(call)))
    handler = handler._replace(guards=guards)
    return [Endpoint(method, handler) for method in methods]


def decorator_guards(decorators: Sequence[Expression]) -> tuple[str, ...]:
    guards: list[str] = []
    for decorator in decorators:
        if decorator.name == "permission_classes":
            guards += _named(decorator.get(0))
        elif decorator.name == "method_decorator" and decorator.get("name").text in ("", "dispatch"):
            guards += [label(one) for one in decorator.get(0).each if is_guard(one.name)]
        elif is_guard(decorator.name):
            guards.append(label(decorator))
    return tuple(guards)


def _default_permissions(call: Call) -> Expression:
    """Where several modules of settings state them, it is not known which is in force."""
    stated = call.interpreter.code.matches.of("routers/rest_framework")
    return stated[0].get("value") if len(stated) == 1 else NOTHING


def _named(permissions: Expression) -> list[str]:
    """`IsOwner | IsAdminUser` stays as it is written."""
    return [one.text if one.kind == Kind.OTHER else one.name for one in permissions.each if one.text]
