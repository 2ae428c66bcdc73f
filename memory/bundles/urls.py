from django.urls import path

from memory.bundles import detail, indexes, views

urlpatterns = [
    path("memories/", views.memories, name="memories"),
    path("rows/", views.listing, name="rows"),
    path("facets/", views.counts, name="facets"),
    path("filter/", views.filter_form, name="filter"),
    path("hits/", views.hits, name="hits"),
    path("export/", views.export, name="export"),
    path("memories/<str:ref>/", detail.memory_page, name="memory"),
    path("memories/<str:ref>/row/", views.row, name="row"),
    path("memories/<str:ref>/related/", detail.related, name="related"),
    path("themes/", indexes.themes, name="themes"),
    path("time/", indexes.time, name="time"),
]
