from django.urls import path

from memory.binding.views import bulk, editor, pickers

urlpatterns = [
    path("memories/<str:ref>/editor/", editor.editor, name="editor"),
    path("options/", pickers.options, name="options"),
    path("bulk/preview/", bulk.preview, name="bulk-preview"),
    path("bulk/", bulk.apply, name="bulk"),
]
