from django.urls import path

from nexus_site.ops.admin import community, site, space_quota, spaces, users

urlpatterns = [
    path("", users.list_users, name="admin-users"),
    path("users/new/", users.new_user, name="admin-new-user"),
    path("users/<user_id>/link/", users.new_link, name="admin-new-link"),
    path("users/<user_id>/disable/", users.disable, name="admin-disable"),
    path("users/<user_id>/enable/", users.enable, name="admin-enable"),
    path("users/<user_id>/grant-admin/", users.grant_admin, name="admin-grant"),
    path("users/<user_id>/remove-admin/", users.remove_admin, name="admin-remove"),
    path("users/<user_id>/delete/", users.delete, name="admin-delete"),
    path("users/<user_id>/quota/", site.own_quota, name="admin-quota"),
    path("storage/", site.default_quota, name="admin-storage"),
    path("sign-up/", site.sign_up_switch, name="admin-sign-up"),
    path("sign-up/links/", site.link_sign_up_switch, name="admin-link-sign-up"),
    path("community/", community.community, name="admin-community"),
    path("community/decide/", community.decide, name="admin-decide"),
    path("spaces/", spaces.list_spaces, name="admin-spaces"),
    path("spaces/<space_id>/owner/", spaces.appoint_owner, name="admin-appoint-owner"),
    path("spaces/<space_id>/quota/", space_quota.space_quota, name="admin-space-quota"),
    path("worker/", site.status, name="admin-worker"),
    path("log/", site.log, name="admin-log"),
]
