from django.urls import path

from habits_app.stakes import views

urlpatterns = [
    path("wallet/", views.show_wallet, name="wallet"),
    path("wallet/deposit/", views.move_points, {"is_deposit": True}, name="deposit"),
    path("wallet/withdraw/", views.move_points, {"is_deposit": False}, name="withdraw"),
    path("challenges/<slug:challenge_id>/", views.show_challenge, name="challenge"),
    path("challenges/<slug:challenge_id>/call-off/", views.call_off, name="call-off"),
    path("<slug:habit_id>/challenges/", views.list_challenges, name="challenges"),
    path("<slug:habit_id>/challenges/new/", views.new_challenge, name="new-challenge"),
]
