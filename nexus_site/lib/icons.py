"""The icons that a user can choose for a space or a project."""

from enum import StrEnum


class Icon(StrEnum):
    """Each value names a symbol of the sprite."""

    GRID = "layout-grid"
    FOLDER = "folder"
    HOUSE = "house"
    WORK = "briefcase"
    HEART = "heart"
    PEOPLE = "users"
    BABY = "baby"
    PET = "paw-print"
    MONEY = "wallet"
    SHOPPING = "shopping-cart"
    FOOD = "utensils"
    SPORT = "dumbbell"
    BIKE = "bike"
    CAR = "car"
    TRAVEL = "plane"
    GARDEN = "sprout"
    STUDY = "graduation-cap"
    BOOK = "book-open"
    MUSIC = "music"
    ART = "palette"
    TOOLS = "hammer"
    CODE = "code"
    GIFT = "gift"
    FLAG = "flag"
