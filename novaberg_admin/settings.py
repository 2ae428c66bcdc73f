"""Settings, from the environment. They only compute paths: `cli` starts the embedded servers."""

import os
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path

import django_stubs_ext

from novaberg_admin import environment
from novaberg_admin.embedded.home import Home

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
HOME = Home.default()

EMBEDDED = not os.getenv("POSTGRES_URL", "")
POSTGRES_URL = HOME.postgres_url if EMBEDDED else os.environ["POSTGRES_URL"]
REDIS_URL = HOME.redis_url if EMBEDDED else environment.redis_url(os.getenv("REDIS_URL", ""))
READ_ONLY = environment.switch("NOVABERG_ADMIN_READ_ONLY")
OLLAMA_GPU_URL = os.getenv("OLLAMA_GPU_URL", "").strip()
EMBED_MODEL = os.getenv("EMBED_MODEL", "").strip() or "nomic-embed-text-v2-moe"
SECRET_KEY = os.getenv("NOVABERG_ADMIN_SECRET_KEY", "") or HOME.secret_key()

# Each feature is an app that may have pages (`urls.py`) and API calls (`api.py`) below a pair.
FEATURES = [
    "novaberg_admin.jobs",
    "timeline",
    "memory.stores",
    "memory.query",
    "memory.dismissals",
    "memory.conversations",
    "memory.meaning",
    "memory.ui",
    "memory.bundles",
    "memory.entities",
    "memory.binding",
    "memory.authoring",
    "memory.changes",
    "memory.emotion",
    "memory.transcripts",
    "memory.recall",
    "memory.overview",
    "memory.world",
    "memory.reminders",
    "memory.butler",
    "memory.review",
    "memory.health",
    "memory.runtime",
]

INSTALLED_APPS = [
    "procrastinate.contrib.django",
    "novaberg_admin",
    "novaberg_admin.accounts",
    *FEATURES,
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "novaberg_admin.web.middleware.AnswerMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "novaberg_admin.urls"
WSGI_APPLICATION = "novaberg_admin.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # In a wheel the folder lies inside the package, where the app loader finds it.
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "novaberg_admin.templatetags.markup",
                "novaberg_admin.templatetags.ui",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "novaberg_admin.web.pages.pair_context",
            ],
        },
    }
]

OUR_SCHEMA = "novaberg_admin"
_connection = environment.postgres_connection(POSTGRES_URL)
_database = {
    "ENGINE": "novaberg_admin.postgres",
    "NAME": _connection.pop("dbname", "") or _connection.get("user", "postgres"),
    "CONN_MAX_AGE": None,
    "CONN_HEALTH_CHECKS": True,
    "OPTIONS": {
        "application_name": "novaberg-admin",
        "connect_timeout": 3,
        **_connection,
    },
}
# "aside" is a second connection to the same database, which commits while a change is still open.
DATABASES = {"default": _database, "aside": dict(_database)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PUBLIC_URL = os.getenv("NOVABERG_ADMIN_URL", "").rstrip("/")
_public = environment.public_address(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
SILENCED_SYSTEM_CHECKS = [
    # Whether HSTS covers subdomains, and enters browsers' lists, is for the domain's owner to say.
    "security.W005",
    "security.W021",
    # The lockout goes by account and not by address, which behind a proxy is the same for all.
    "axes.W006",
]
SESSION_ENGINE = "novaberg_admin.accounts.sessions"
# Cookies are shared by all ports of a host, so ours have names of their own.
SESSION_COOKIE_NAME = "novaberg_admin_session"
CSRF_COOKIE_NAME = "novaberg_admin_csrf"
CSRF_FAILURE_VIEW = "novaberg_admin.web.frame.csrf_failure"
LANGUAGE_COOKIE_NAME = "novaberg_admin_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

LOGIN_URL = LOGOUT_REDIRECT_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword")
]
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "novaberg_admin.accounts.sign_in.locked_out"
SESAME_ONE_TIME = True
SESAME_MAX_AGE = 0  # Puts the time into each token. Each kind of link has its own lifetime.
SESAME_TOKENS = ["sesame.tokens_v2"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "novaberg_admin.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["novaberg_admin.web.json.Renderer"],
    "DEFAULT_PARSER_CLASSES": ["novaberg_admin.web.json.Parser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "novaberg_admin.web.api.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
REST_KNOX = {"TOKEN_TTL": timedelta(days=365)}
SPECTACULAR_SETTINGS = {
    "TITLE": "Novaberg Admin",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1(/pairs/\{user_id\}/\{character_id\})?",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
}

TIME_ZONE = environment.time_zone(os.getenv("TIMEZONE", "") or "Europe/Berlin")
LANGUAGE_CODE = "en"
FORMAT_MODULE_PATH = "novaberg_admin.formats"
LANGUAGES = [("en", "English"), ("de", "Deutsch")]
LOCALE_PATHS = [PACKAGE / "locale"]

STATIC_URL = "/static/"
STATICFILES_DIRS = [("plotly", str(distribution("plotly").locate_file("plotly/package_data")))]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "novaberg_admin.web.static.VersionedStorage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "novaberg_admin.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "axes": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},
    },
}
