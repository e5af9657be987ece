"""Django's settings. Operators change them through the variables in docs/configuration.md."""

import sys
from pathlib import Path

from nexus_site import environment

NEXUS_DATA_DIR = environment.data_dir()
NEXUS_STORE = environment.choice("NEXUS_STORE", "sqlite", "dynamodb")
NEXUS_TABLE = environment.text("NEXUS_TABLE", "ProductivityData")
NEXUS_RATE_LIMIT = environment.number("NEXUS_RATE_LIMIT", 1200)
NEXUS_ALLOW_PRIVATE_ADDRESSES = environment.networks("NEXUS_ALLOW_PRIVATE_ADDRESSES")
NEXUS_OCR_LANGUAGES = environment.text("NEXUS_OCR_LANGUAGES")
NEXUS_SPEECH_MODEL = environment.text("NEXUS_SPEECH_MODEL", "base")
NEXUS_BACKUPS = environment.number("NEXUS_BACKUPS", 7)
NEXUS_BACKUP_HOUR = environment.number("NEXUS_BACKUP_HOUR", 3) % 24
NEXUS_BACKUP_RECIPIENTS = environment.text("NEXUS_BACKUP_RECIPIENTS").replace(",", " ").split()
_backup_dir = Path(environment.text("NEXUS_BACKUP_DIR", "backups"))
NEXUS_BACKUP_DIR = NEXUS_DATA_DIR / _backup_dir.expanduser()

_url = environment.public_url()
NEXUS_URL = _url.geturl() if _url else ""

SECRET_KEY = environment.secret_key(NEXUS_STORE, NEXUS_DATA_DIR)
SECRET_KEY_FALLBACKS = environment.earlier_secret_keys(SECRET_KEY, NEXUS_DATA_DIR)
DEBUG = False

# With no public address Nexus answers to any name, as a home network needs. It then builds no
# link from the Host header for anyone but the person who sent it.
ALLOWED_HOSTS = [_url.netloc.removesuffix(f":{_url.port}")] if _url else ["*"]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [NEXUS_URL] if _url else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = NEXUS_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, NEXUS_URL.removeprefix("https://")
    # Load balancers and Prometheus reach a host directly, over plain HTTP.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    if environment.choice("NEXUS_HSTS", "host", "domain") == "domain":
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    else:
        # These two would bind other sites under the same name, which only the operator can allow.
        SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    # Browsers ignore this header over plain HTTP, and log an error about it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

INSTALLED_APPS = [
    # Before Django's auth, so that its commands replace those that need an SQL database.
    "nexus_site.accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "nexus_site.ops.serving",
    "nexus_site.ops.monitoring",
    "nexus_site.web",
    "nexus_site.ops.maintenance",
    "nexus_site.ops.worker",
    "nexus_site.features",
    "nexus_site.features.channels",
    "nexus_site.features.sharing",
    "nexus_site.features.extraction",
    "nexus_site.features.inbox",
    "nexus_site.features.assistant",
    "nexus_site.dav",
    "nexus_site.mcp",
    "calendar_app",
    "calendar_app.imip",
    "tasks_app",
    "notes_app",
    "habits_app",
    "lists_app",
    "mail_app",
    # After the apps, for the same reason as comments.
    "nexus_site.features.community",
    # Last, since its commit hook follows whatever the others' have moved.
    "nexus_site.features.comments",
]

# What shared pages need of the apps.
DAY_ROUTE, SHARE_ROUTE = "calendar:day", "notes:share"
OFFLINE_ADD_TYPES = "TASK", "EVENT", "REMINDER", "NOTE"
MANIFEST_SHORTCUTS = {"Today": "today", "Board": "tasks:board", "New note": "notes:new"}
PRECOMPILED_TEMPLATES = (
    *("base", "page", "layouts/shell", "layouts/main", "today/rows"),
    *("calendar/view", "calendar/week", "calendar/month", "calendar/blocks", "calendar/bars"),
)

MIDDLEWARE = [
    "nexus_site.ops.monitoring.middleware.MonitoringMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "nexus_site.web.static_files.StaticFilesMiddleware",
    "nexus_site.web.middleware.HeadersMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "lists_app.public.middleware.KeptPagesMiddleware",
    "nexus_site.accounts.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "nexus_site.dav.middleware.DiscoveryMiddleware",
    "nexus_site.features.imports.middleware.UploadLimitMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "nexus_site.accounts.middleware.AuthenticationMiddleware",
    "nexus_site.accounts.middleware.LoginRequiredMiddleware",
    "nexus_site.web.middleware.PagesMiddleware",
]

AUTH_USER_MODEL = "accounts.Principal"
AUTHENTICATION_BACKENDS = ["nexus_site.accounts.backend.TableBackend"]
PASSWORD_HASHERS = ["nexus_site.accounts.passwords.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
SESSION_ENGINE = "nexus_site.accounts.sessions"
SESSION_COOKIE_AGE = 30 * 24 * 3600
NEXUS_PROXIES = environment.number("NEXUS_PROXIES", 0)

_smtp_ports = {"starttls": 587, "tls": 465, "none": 25}
_smtp_security = environment.choice("NEXUS_SMTP_SECURITY", *_smtp_ports)
EMAIL_HOST = environment.text("NEXUS_SMTP_HOST")
EMAIL_PORT = environment.number("NEXUS_SMTP_PORT", _smtp_ports[_smtp_security])
EMAIL_HOST_USER = environment.text("NEXUS_SMTP_USER")
EMAIL_HOST_PASSWORD = environment.text("NEXUS_SMTP_PASSWORD")
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp_security == "starttls", _smtp_security == "tls"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = environment.text(
    "NEXUS_SMTP_FROM", f"Nexus <nexus@{_url.hostname if _url else 'localhost'}>"
)

CSRF_FAILURE_VIEW = "nexus_site.web.error_pages.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

ROOT_URLCONF = "nexus_site.urls"
DATABASES: dict[str, dict[str, str]] = {}
TIME_ZONE = "UTC"
USE_I18N = False

# A wheel carries templates/ and static/ inside the package. A checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "environment": "nexus_site.jinja.environment",
            "context_processors": ["django.contrib.messages.context_processors.messages"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"

# The address changes with the content, so browsers keep the files for good with no build step.
STATIC_URL = f"/static/{environment.content_stamp(_assets / 'static')}/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

MEDIA_ROOT = NEXUS_DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES = {
    "default": environment.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
# Room for the longest text after a form's or JSON's escaping, which can make it six times as long.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024

NEXUS_MODEL_URL = environment.model_url()
NEXUS_MODEL = environment.text("NEXUS_MODEL")
NEXUS_MODEL_KEY = environment.text("NEXUS_MODEL_KEY")
NEXUS_MODEL_TIMEOUT = environment.number("NEXUS_MODEL_TIMEOUT", 120)
NEXUS_MODEL_LIMIT = environment.number("NEXUS_MODEL_LIMIT", 60)

NEXUS_TMDB_TOKEN = environment.text("NEXUS_TMDB_TOKEN")
NEXUS_TMDB_URL = environment.text("NEXUS_TMDB_URL", "https://api.themoviedb.org/3").rstrip("/")

NEXUS_METRICS_TOKEN = environment.text("NEXUS_METRICS_TOKEN")
NEXUS_METRICS_DIR = environment.metrics_dir(NEXUS_DATA_DIR, is_used=bool(NEXUS_METRICS_TOKEN))
NEXUS_TRACES_URL = environment.traces_url()
NEXUS_TRACES_PERCENT = environment.number("NEXUS_TRACES_PERCENT", 5)

# In a terminal, a line for each request would scroll the setup link away.
_default_first = ("errors", "all") if sys.stderr.isatty() else ("all", "errors")
_logs_all_requests = environment.choice("NEXUS_LOG_REQUESTS", *_default_first) == "all"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "nexus_site.ops.monitoring.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "nexus_site.requests": {"level": "INFO" if _logs_all_requests else "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
        # Its warnings quote whole addresses, which can be secrets.
        "urllib3": {"level": "ERROR"},
    },
}
