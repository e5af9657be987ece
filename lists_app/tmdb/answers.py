"""The parts of TMDB's answers that Nexus reads. A film and a show name the same things apart."""

from pydantic import AliasChoices, AliasPath, BaseModel, Field


class TmdbResult(BaseModel):
    id: int
    # Only a search for several sorts gives it. It can also be "person".
    media_type: str = ""
    title: str = Field("", validation_alias=AliasChoices("title", "name"))
    original_title: str = Field(
        "", validation_alias=AliasChoices("original_title", "original_name")
    )
    released: str | None = Field(
        None, validation_alias=AliasChoices("release_date", "first_air_date")
    )
    poster_path: str | None = None

    @property
    def year(self) -> int | None:
        digits = (self.released or "")[:4]
        return int(digits) if digits.isdecimal() else None


class TmdbResults(BaseModel):
    results: list[TmdbResult]
    total_pages: int = 1


class TmdbFinding(BaseModel):
    movie_results: list[TmdbResult] = []
    tv_results: list[TmdbResult] = []


class TmdbGenre(BaseModel):
    name: str


class TmdbSeason(BaseModel):
    # Specials are season 0.
    season_number: int
    episode_count: int = 0


class TmdbDetails(TmdbResult):
    genres: list[TmdbGenre] = []
    seasons: list[TmdbSeason] = []
    runtime: int | None = None
    # Many shows have none of these, and their last episode has a length all the same.
    episode_run_time: list[int] = []
    last_runtime: int | None = Field(
        None, validation_alias=AliasPath("last_episode_to_air", "runtime")
    )
    imdb_id: str | None = Field(
        None, validation_alias=AliasChoices("imdb_id", AliasPath("external_ids", "imdb_id"))
    )

    @property
    def minutes(self) -> int | None:
        return self.runtime or next(iter(self.episode_run_time), None) or self.last_runtime or None


class TmdbConfiguration(BaseModel):
    pictures_url: str = Field(validation_alias=AliasPath("images", "secure_base_url"))
    poster_sizes: list[str] = Field(validation_alias=AliasPath("images", "poster_sizes"))
