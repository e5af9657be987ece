from django import forms
from django.core.files.uploadedfile import UploadedFile

from nexus_site.features.expiries.forms import ExpiryForm
from nexus_site.features.files.file import FileSource
from nexus_site.features.files.repository import FileFilter
from nexus_site.lib.fields import MAX_TAG_LENGTH
from nexus_site.web.fields import DayField, TagsField, TitleInput
from nexus_site.web.forms import EditForm

SOURCES = {
    FileSource.UPLOAD: "Upload",
    FileSource.CAMERA: "Camera",
    FileSource.SHARE: "Shared",
    FileSource.EMAIL: "E-mail",
    FileSource.IMPORT: "Import",
}
CATEGORIES = {
    "image": "Images",
    "pdf": "PDFs",
    "text": "Text",
    "audio": "Audio",
    "video": "Video",
    "other": "Other",
}


def name_of(upload: UploadedFile) -> str:
    """Browsers send a quotation mark in a file's name as `%22`, and Django leaves it so."""
    return (upload.name or "").replace("%22", '"')


class EditFileForm(ExpiryForm, EditForm):
    title = forms.CharField(widget=TitleInput())
    file_name = forms.CharField(help_text="The name that it is downloaded under.")
    tags = TagsField()
    date = DayField()
    source = forms.ChoiceField(choices=list(SOURCES.items()))


class FileListForm(forms.Form):
    """The query string of the list. A value that makes no sense is left out."""

    tag = forms.CharField(required=False, max_length=MAX_TAG_LENGTH)
    source = forms.ChoiceField(required=False, choices=list(SOURCES.items()))
    category = forms.ChoiceField(required=False, choices=list(CATEGORIES.items()))

    @property
    def wanted(self) -> FileFilter:
        self.full_clean()
        return FileFilter(**{name: value for name, value in self.cleaned_data.items() if value})
