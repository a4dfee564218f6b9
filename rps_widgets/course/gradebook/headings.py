"""The headings of the columns that say who a student is.

Each list has English, German, French, Spanish, Dutch, Italian and Catalan, in the words of
Moodle's language packs and in those that teachers type.
"""

from rps_widgets.common.text import folded


def headings(*lists: str) -> set[str]:
    """Return the headings as they are compared: without case, accents, spaces and punctuation.

    >>> sorted(headings("Prénom, First name", "E-Mail"))
    ['email', 'firstname', 'prenom']
    """
    return {folded(heading) for text in lists for heading in text.split(",")}


EMAIL_HEADINGS = headings(
    "Email, Email address, Mail",
    "E-Mail-Adresse, Mailadresse",
    "Adresse de courriel, Courriel, Adresse e-mail, Adresse mail",
    "Dirección de correo, Dirección de correo electrónico, Correo electrónico, Correo",
    "E-mailadres",
    "Indirizzo email, Posta elettronica",
    "Adreça electrònica, Correu electrònic",
)
ID_HEADINGS = EMAIL_HEADINGS | headings(
    "ID, Identifier, Student ID, User ID, ID number, Username, Login",
    "SIS User ID, SIS Login ID, GitHub, GitHub username, Roster identifier, OrgDefinedId",
    "ID-Nummer, Anmeldename, Benutzername",
    "Numéro d'identification, Nom d'utilisateur",
    "Número de ID, Nombre de usuario",
    "Nummer (ID), Gebruikersnaam",
    "Codice identificativo, Nome utente",
    "Número ID, Nom d'usuari",
)
FULL_NAME_HEADINGS = headings(
    "Student, Full name, Student name",
    "Vollständiger Name",
    "Nom complet, Nom complet de l'utilisateur, Étudiant, Élève",
    "Nombre completo, Nombre completo del usuario, Nombre y apellidos, Estudiante, Alumno",
    "Volledige naam, Volledige naam van de gebruiker, Leerling",
    "Nome completo, Nome completo dell'utente, Nome e cognome, Studente",
    "Nom complet de l'usuari, Estudiant",
)
# Alone, these mean the full name. Beside "Vorname" or "Apellidos", they mean the rest of it.
NAME_HEADINGS = headings("Name, Nom, Nombre, Naam, Nome")
FIRST_NAME_HEADINGS = headings("First name, Given name, Vorname, Prénom, Voornaam")
LAST_NAME_HEADINGS = headings(
    "Last name, Surname, Family name",
    "Nachname, Familienname",
    "Nom de famille",
    "Apellido(s), Apellido, Primer apellido, Segundo apellido",
    "Tussenvoegsel, Achternaam",
    "Cognome",
    "Cognoms",
)
PERSON_HEADINGS = ID_HEADINGS.union(
    FULL_NAME_HEADINGS, NAME_HEADINGS, FIRST_NAME_HEADINGS, LAST_NAME_HEADINGS
)
