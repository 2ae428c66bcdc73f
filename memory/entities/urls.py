from django.urls import path

from memory.entities.views import dialogs, lists, page

urlpatterns = [
    path("entities/", lists.index, name="entities"),
    path("entities/<int:id>/", page.entity_page, name="entity"),
    path("entities/<int:id>/world/", page.panels, name="entity-world"),
    path("entities/new/", dialogs.new, name="entity-new"),
    path("entities/merge/", dialogs.merge, name="entities-merge"),
    path("entities/type/", dialogs.retype, name="entities-type"),
    path("entities/retire/", dialogs.retire, name="entities-retire"),
    path("entities/distinct/", dialogs.distinct, name="entities-distinct"),
    path("entities/duplicates/", lists.duplicate_list, name="duplicates"),
    path("entities/retired/", lists.retired_list, name="entities-retired"),
    path("entities/<int:id>/edit/", dialogs.edit, name="entity-edit"),
    path("entities/<int:id>/names/", page.names, name="entity-names"),
    path("entities/<int:id>/graph/", page.connections, name="entity-graph"),
    path("entities/<int:id>/restore/", dialogs.restore, name="entity-restore"),
]
