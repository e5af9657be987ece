from django.urls import path

from tasks_app.review.views import decide_leftover

urlpatterns = [path("<day:day>/<slug:task_id>/", decide_leftover, name="decide-leftover")]
