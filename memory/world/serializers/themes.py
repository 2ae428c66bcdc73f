from collections.abc import Sequence
from typing import Annotated

from django.utils.translation import gettext_lazy as _
from rest_framework.serializers import CharField, IntegerField, Serializer

from memory.entities.serializers import DryRun, some
from memory.world.themes.clusters import Cluster, Used
from novaberg_admin.web.api import WrittenSerializer

Themes = Annotated[Sequence[str], some(CharField(), _("Select at least one theme."))]
_UNNAMED = dict.fromkeys(["required", "blank", "null"], _("Give it a name."))


class ThemesInput(DryRun):
    themes: Themes


class ThemeMergeInput(DryRun):
    sources: Themes
    target: Annotated[str, CharField(error_messages=_UNNAMED)]


class ThemeSerializer(Serializer[Used]):
    name = CharField()
    count = IntegerField(source="memories", help_text="Active memories.")


class ClusterSerializer(Serializer[Cluster]):
    themes = ThemeSerializer(many=True)


class MergedThemeSerializer(WrittenSerializer):
    target = CharField(help_text="As it is stored.")
