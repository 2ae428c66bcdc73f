from rest_framework import serializers

from memory.world.inputs import DryRun, themes


class ThemesInput(DryRun):
    themes = themes()


class ThemeMergeInput(DryRun):
    sources = themes()
    target = serializers.CharField()
