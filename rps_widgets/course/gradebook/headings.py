"""The headings of the columns that say who a student is."""

# These headings are compared without their case, spaces and punctuation.
ID_HEADINGS = {
    *("id", "identifier", "studentid", "userid", "idnumber", "sisuserid", "sisloginid"),
    *("username", "login", "github", "githubusername", "rosteridentifier"),
    *("email", "emailaddress", "orgdefinedid"),
}
NAME_HEADINGS = {"student", "name", "fullname", "studentname"}
NAME_PARTS = ({"firstname", "givenname"}, {"lastname", "surname", "familyname"})
PERSON_HEADINGS = ID_HEADINGS.union(NAME_HEADINGS, *NAME_PARTS)
