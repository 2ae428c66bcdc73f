from django.urls import path

from memory.world.views import facts, mentions, objects, themes

urlpatterns = [
    path("entities/<int:id>/mentions/", mentions.unlinked, name="entity-mentions"),
    path("entities/<int:id>/mentions/count/", mentions.count, name="entity-mention-count"),
    path("entities/<int:id>/forget/", mentions.forgetting, name="entity-forget"),
    path("themes/rename/", themes.rename, name="theme-rename"),
    path("themes/merge/", themes.merge, name="themes-merge"),
    path("themes/remove/", themes.remove, name="themes-remove"),
    path("themes/distinct/", themes.distinct, name="themes-distinct"),
    path("themes/clusters/", themes.cluster_list, name="theme-clusters"),
    path("facts/", facts.fact_list, name="facts"),
    path("facts/<int:id>/decide/", facts.decide, name="fact-decide"),
    path("facts/from/<str:ref>/", facts.make, name="fact-make"),
    path("objects/", objects.object_list, name="objects"),
    path("objects/<int:id>/", objects.object_page, name="object"),
]
