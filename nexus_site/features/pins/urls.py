from django.urls import path

from nexus_site.features.pins import views

app_name = "pins"

urlpatterns = [
    path("", views.arrange_pins, name="arrange"),
    path("add/", views.pin_item, name="add"),
    path("remove/", views.unpin_item, name="remove"),
    path("up/", views.move_pin, {"by": -1}, name="up"),
    path("down/", views.move_pin, {"by": 1}, name="down"),
]
