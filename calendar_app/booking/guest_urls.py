from django.urls import path

from calendar_app.booking import guest_views as views

app_name = "guest"

urlpatterns = [
    path("book/<str:username>/<str:slug>/", views.book, name="page"),
    path("booked/<str:booking_token>/", views.read_booking, name="booking"),
    path("booked/<str:booking_token>/move/", views.move_booking, name="move"),
    path("booked/<str:booking_token>/cancel/", views.cancel_booking, name="cancel"),
    path("booked/<str:booking_token>/meeting.ics", views.download_booking, name="file"),
]
