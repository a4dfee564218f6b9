"""A list of students may have its headings in any language that Moodle's worksheet is read in."""

import pytest

from tests.grading.test_gradebook import open_book


@pytest.mark.parametrize(
    "headings",
    [
        "Surname,First name,Email",
        "Nachname,Vorname,E-Mail-Adresse",
        "Name,Vorname,E-Mail",
        "Nom de famille,Prénom,Adresse de courriel",
        "NOM,PRENOM,Courriel",
        "Apellido(s),Nombre,Dirección de correo",
        "Achternaam,Voornaam,E-mailadres",
        "Cognome,Nome,Indirizzo email",
        "Cognoms,Nom,Adreça electrònica",
    ],
)
def test_a_name_in_two_columns(tmp_path, headings):
    book = open_book(tmp_path, f"{headings}\nQuill,Ada,aq@x.example\n")
    assert [(student.id, student.name) for student in book.students] == [
        ("aq@x.example", "Ada Quill")
    ]
    assert book.heading == "Bot homework"


@pytest.mark.parametrize(
    "text",
    [
        "Vollständiger Name\nAda de Wit",
        "Nom\nAda de Wit",
        "Nombre completo,Nombre\nAda de Wit,Ada",
        "Name,First name\nAda de Wit,Ada",
        "Voornaam,Tussenvoegsel,Achternaam\nAda,de,Wit",
        "Name,Vorname\n,Ada de Wit",
    ],
)
def test_a_whole_name_is_neither_cut_nor_doubled(tmp_path, text):
    assert [student.name for student in open_book(tmp_path, text).students] == ["Ada de Wit"]
