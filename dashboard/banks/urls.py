from urllib.parse import quote, unquote

from django.urls import path, register_converter

from dashboard.banks.views import (
    backups,
    directives,
    documents,
    entities,
    listing,
    memories,
    mental_models,
    operations,
    settings,
    spend,
)


class AnyText:
    """An id that may hold slashes or be only dots. It is encoded twice, since servers decode a path before routing."""

    regex = "[^/]+"

    def to_python(self, value: str) -> str:
        return unquote(value)

    def to_url(self, value: str) -> str:
        return quote(value, safe=":@") if value.strip(".") else value.replace(".", "%2E")


register_converter(AnyText, "any_text")

app_name = "banks"
urlpatterns = [
    path("banks/", listing.banks, name="list"),
    path("attention/", listing.attention, name="attention"),
    path("new-bank/", listing.create, name="create"),
    path("restore/", backups.restore, name="restore"),
    path("spend/", spend.all_banks, name="all_spend"),
    path("banks/<str:bank>/health/", listing.health, name="health"),
    path("banks/<str:bank>/memories/", memories.listing, name="memories"),
    path("banks/<str:bank>/memories/<str:memory_id>/", memories.detail, name="memory"),
    path("banks/<str:bank>/memories/<str:memory_id>/edit/", memories.edit, name="edit_memory"),
    path("banks/<str:bank>/memories/<str:memory_id>/validity/", memories.validity, name="memory_validity"),
    path("banks/<str:bank>/uses/", memories.uses, name="uses"),
    path("banks/<str:bank>/documents/", documents.listing, name="documents"),
    path("banks/<str:bank>/new-document/", documents.add, name="add_document"),
    path("banks/<str:bank>/documents/<any_text:document_id>/", documents.detail, name="document"),
    path("banks/<str:bank>/documents/<any_text:document_id>/text/", documents.text, name="document_text"),
    path("banks/<str:bank>/documents/<any_text:document_id>/reprocess/", documents.reprocess, name="reprocess"),
    path("banks/<str:bank>/documents/<any_text:document_id>/delete/", documents.delete, name="delete_document"),
    path("banks/<str:bank>/entities/", entities.listing, name="entities"),
    path("banks/<str:bank>/entities/<str:entity_id>/", entities.detail, name="entity"),
    path("banks/<str:bank>/models/", mental_models.listing, name="models"),
    path("banks/<str:bank>/new-model/", mental_models.add, name="add_model"),
    path("banks/<str:bank>/models/<any_text:model_id>/", mental_models.detail, name="model"),
    path("banks/<str:bank>/models/<any_text:model_id>/edit/", mental_models.edit, name="edit_model"),
    path("banks/<str:bank>/models/<any_text:model_id>/refresh/", mental_models.refresh, name="refresh_model"),
    path("banks/<str:bank>/models/<any_text:model_id>/delete/", mental_models.delete, name="delete_model"),
    path("banks/<str:bank>/directives/", directives.listing, name="directives"),
    path("banks/<str:bank>/new-directive/", directives.add, name="add_directive"),
    path("banks/<str:bank>/directives/<str:directive_id>/edit/", directives.edit, name="edit_directive"),
    path("banks/<str:bank>/directives/<str:directive_id>/delete/", directives.delete, name="delete_directive"),
    path("banks/<str:bank>/operations/", operations.listing, name="operations"),
    path("banks/<str:bank>/operations/act/", operations.act, name="act_on_operations"),
    path("banks/<str:bank>/operations/<str:operation_id>/", operations.detail, name="operation"),
    path("banks/<str:bank>/spend/", spend.one_bank, name="spend"),
    path("banks/<str:bank>/spend/hold/", spend.override_refresh, name="hold"),
    path("banks/<str:bank>/settings/", settings.edit, name="settings"),
    path("banks/<str:bank>/settings/name/", settings.rename, name="rename"),
    path("banks/<str:bank>/settings/backup/", backups.start, name="back_up"),
    path("banks/<str:bank>/settings/backup/<str:operation_id>/", backups.progress, name="backup"),
    path("banks/<str:bank>/settings/backup/<str:operation_id>/download/", backups.download, name="download_backup"),
    path("banks/<str:bank>/settings/delete/", settings.delete, name="delete"),
]
