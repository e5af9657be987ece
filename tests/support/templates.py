"""Gives the test client's responses a `context`, as Django's own template engine would."""

import pytest
from django.template.backends.jinja2 import Template
from django.test.signals import template_rendered


@pytest.fixture(autouse=True, scope="session")
def _contexts_of_responses():
    render = Template.render

    def telling(self, context=None, request=None):
        template_rendered.send(sender=self, template=self.template, context=context or {})
        return render(self, context, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Template, "render", telling)
        yield
