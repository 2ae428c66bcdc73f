from django.urls import path

from memory.entities import views

urlpatterns = [
    path("entities/new/", views.new, name="entity-new"),
    path("entities/merge/", views.merge, name="entities-merge"),
    path("entities/type/", views.retype, name="entities-type"),
    path("entities/retire/", views.retire, name="entities-retire"),
    path("entities/distinct/", views.distinct, name="entities-distinct"),
    path("entities/duplicates/", views.duplicate_list, name="duplicates"),
    path("entities/retired/", views.retired_list, name="entities-retired"),
    path("entities/<int:id>/edit/", views.edit, name="entity-edit"),
    path("entities/<int:id>/names/", views.names, name="entity-names"),
    path("entities/<int:id>/graph/", views.graph_panel, name="entity-graph"),
    path("entities/<int:id>/restore/", views.restore, name="entity-restore"),
]
