"""The calls, by what they deal with."""

from django.urls import path

from memory.world.api import facts, mentions, objects, themes

urlpatterns = [
    path("entities/<int:id>/mentions/", mentions.Unlinked.as_view(), name="api-entity-mentions"),
    path("entities/<int:id>/forget/", mentions.Forget.as_view(), name="api-entity-forget"),
    path("themes/", themes.Themes.as_view(), name="api-themes"),
    path("themes/merge/", themes.Merge.as_view(), name="api-themes-merge"),
    path("themes/remove/", themes.Remove.as_view(), name="api-themes-remove"),
    path("themes/clusters/", themes.Clusters.as_view(), name="api-theme-clusters"),
    path("themes/distinct/", themes.Distinct.as_view(), name="api-themes-distinct"),
    path("facts/", facts.Facts.as_view(), name="api-facts"),
    path("facts/relations/", facts.Relations.as_view(), name="api-relations"),
    path("facts/<int:id>/", facts.OneFact.as_view(), name="api-fact"),
    path("facts/<int:id>/keep/", facts.Keep.as_view(), name="api-fact-keep"),
    path("objects/", objects.Objects.as_view(), name="api-objects"),
    path("objects/<int:id>/", objects.OneObject.as_view(), name="api-object"),
]
