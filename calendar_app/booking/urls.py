from django.urls import include, path

from calendar_app.booking import host_views as views
from calendar_app.booking.free_times import show_free_times

app_name = "booking"

urlpatterns = [
    path("", include("calendar_app.booking.guest_urls")),
    path("", include("calendar_app.booking.polls.urls")),
    path("settings/booking/", views.list_pages, name="list"),
    path("free-times/", show_free_times, name="free-times"),
    path("booking-pages/new/", views.new_page, name="new"),
    path("booking-pages/<slug:booking_page_id>/", views.read_page, name="page"),
    path("booking-pages/<slug:booking_page_id>/edit/", views.edit_page, name="edit"),
    path("booking-pages/<slug:booking_page_id>/delete/", views.delete_page, name="delete"),
    path("booking-pages/<slug:booking_page_id>/agreement/", views.set_agreement, name="agreement"),
    path("bookings/<slug:booking_id>/of/<slug:organiser_id>/", views.read_booking, name="booking"),
    path("bookings/<slug:booking_id>/approve/", views.approve_booking, name="approve"),
    path("bookings/<slug:booking_id>/decline/", views.decline_booking, name="decline"),
    path("bookings/<slug:booking_id>/withdraw-link/", views.withdraw_link, name="withdraw-link"),
]
