import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_manual_keeps_our_password_out_of_novabergs_env():
    manual, compose = ((ROOT / name).read_text() for name in ("docs/install.md", "compose.yaml"))
    [own_file] = re.findall(r"env_file: (\S+)", manual)
    assert Path(own_file).name != ".env"
    assert re.search(rf"NOVABERG_ADMIN_POSTGRES_URL:\?.*{own_file}", compose)
