from django.urls import path

from memory.bundles.views import bundle, indexes, memory

urlpatterns = [
    path("memories/", bundle.memories, name="memories"),
    path("rows/", bundle.listing, name="rows"),
    path("facets/", bundle.counts, name="facets"),
    path("filter/", bundle.filter_form, name="filter"),
    path("hits/", bundle.hits, name="hits"),
    path("export/", bundle.export, name="export"),
    path("memories/<str:ref>/", memory.memory_page, name="memory"),
    path("memories/<str:ref>/row/", bundle.row, name="row"),
    path("memories/<str:ref>/related/", memory.related, name="related"),
    path("themes/", indexes.themes, name="themes"),
    path("time/", indexes.time, name="time"),
]
