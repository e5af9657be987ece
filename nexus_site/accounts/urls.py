from django.urls import include, path

from nexus_site.accounts.views import settings, sign_in, tokens

_settings = [
    path("", settings.preferences, name="settings"),
    path("apps/", settings.apps, name="settings-apps"),
    path("email/", settings.email, name="settings-email"),
    path("email/send-link/", settings.send_email_link, name="settings-send-email-link"),
    path("email/verify/", settings.verify_email, name="settings-verify-email"),
    path("password/", settings.password, name="settings-password"),
    path("devices/", tokens.list_devices, name="settings-devices"),
    path("devices/new/", tokens.connect, name="settings-connect"),
    path("devices/<token_id>/disconnect/", tokens.disconnect, name="settings-disconnect"),
    path("tokens/", tokens.list_tokens, name="settings-tokens"),
    path("tokens/new/", tokens.new_token, name="settings-new-token"),
    path("tokens/<token_id>/revoke/", tokens.revoke_token, name="settings-revoke-token"),
]

urlpatterns = [
    path("login/", sign_in.sign_in, name="login"),
    path("logout/", sign_in.sign_out, name="logout"),
    path("setup/<secret>/", sign_in.set_up, name="set-up"),
    path("sign-up/", sign_in.sign_up, name="sign-up"),
    path("password/forgotten/", sign_in.forgotten, name="password-forgotten"),
    path("password/choose/<secret>/", sign_in.follow_link, name="password-link"),
    path("settings/", include(_settings)),
]
