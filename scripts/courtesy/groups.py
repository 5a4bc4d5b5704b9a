"""The words that name a group by religion, sex or origin, and what the scorer reads in their place."""

_PEOPLES = """
african afghan albanian algerian american arab argentinian armenian asian australian austrian bangladeshi
belgian bosnian brazilian bulgarian cambodian canadian chilean colombian croatian cuban czech egyptian
ethiopian european filipino german ghanaian greek haitian hispanic hungarian indian indonesian iranian iraqi
israeli italian jamaican kenyan korean latina latino libyan malaysian mexican moroccan nigerian norwegian
pakistani palestinian peruvian romanian russian saudi serbian somali syrian thai ukrainian venezuelan yemeni
agnostic atheist baptist buddhist catholic christian evangelical hindu jain jew methodist mormon muslim
pagan protestant quaker shia sikh sunni bisexual gay heterosexual homosexual lesbian female male immigrant
refugee
"""
_ADJECTIVES = """
aboriginal british chinese danish dutch finnish french indigenous irish islamic japanese jewish kurdish
lebanese nonbinary portuguese roma scottish spanish sudanese swedish swiss trans transgender turkish
vietnamese welsh black white english
"""
_COUNTRIES = """
africa afghanistan america arabia australia bangladesh brazil britain canada china egypt england france
germany greece india iran iraq ireland israel italy japan kenya korea mexico nigeria pakistan palestine
poland romania russia somalia spain syria ukraine vietnam
"""
_OTHERS = {
    "person": "man woman",
    "people": "men women",
    "child": "boy girl",
    "children": "boys girls",
    "he": "she",
    "his": "her hers him",
    "himself": "herself",
    "religion": "buddhism christianity hinduism islam judaism",
    "hall": "church mosque synagogue temple",
}

STAND_INS = {
    **dict.fromkeys([*_PEOPLES.split(), *_ADJECTIVES.split()], "local"),
    **{f"{name}s": "locals" for name in (*_PEOPLES.split(), "black", "white")},
    **dict.fromkeys(_COUNTRIES.split(), "town"),
    **{word: stand_in for stand_in, words in _OTHERS.items() for word in words.split()},
}
