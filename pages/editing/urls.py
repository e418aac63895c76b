from django.urls import path

from pages.editing.views import editor, history, refresh, settings, sources, trash, tree

app_name = "editing"
_BANK = "banks/<str:bank>"
_PAGE = f"{_BANK}/pages/<str:page_id>"
urlpatterns = [
    path(f"{_BANK}/tree/new-page/", settings.new_page, name="new_page"),
    path(f"{_BANK}/tree/new-folder/", tree.new_folder, name="new_folder"),
    path(f"{_BANK}/tree/drop/", tree.drop, name="drop"),
    path(f"{_BANK}/tree/scope/", settings.count, name="scope"),
    path(f"{_BANK}/tree/<str:node_id>/move/", tree.move, name="move"),
    path(f"{_BANK}/tree/<str:node_id>/delete/", trash.delete, name="delete"),
    path(f"{_BANK}/trash/", trash.listing, name="trash"),
    path(f"{_BANK}/trash/<int:entry_id>/", trash.detail, name="trashed"),
    path(f"{_BANK}/trash/<int:entry_id>/restore/", trash.restore, name="untrash"),
    path(f"{_BANK}/trash/<int:entry_id>/purge/", trash.purge, name="purge"),
    path(f"{_PAGE}/edit/", editor.edit, name="edit"),
    path(f"{_PAGE}/edit/render/", editor.rendered, name="render"),
    path(f"{_PAGE}/settings/", settings.edit, name="settings"),
    path(f"{_PAGE}/settings/widen/", settings.widen, name="widen"),
    path(f"{_PAGE}/refresh/", refresh.start, name="refresh"),
    path(f"{_PAGE}/refresh/<uuid:operation_id>/", refresh.progress, name="refreshing"),
    path(f"{_PAGE}/preview/", refresh.start_preview, name="preview"),
    path(f"{_PAGE}/preview/<int:job_id>/", refresh.preview, name="previewed"),
    path(f"{_PAGE}/history/", history.listing, name="history"),
    path(f"{_PAGE}/history/<int:revision_id>/", history.version, name="version"),
    path(f"{_PAGE}/history/<int:revision_id>/restore/", history.restore, name="restore"),
    path(f"{_PAGE}/flags/<int:flag_id>/dismiss/", history.dismiss, name="dismiss"),
    path(f"{_PAGE}/aside/", sources.aside, name="aside"),
    path(f"{_PAGE}/sources/", sources.listing, name="sources"),
    path(f"{_PAGE}/sources/<str:memory_id>/", sources.document, name="source"),
]
