"""The eight classes of function words on which Danescu-Niculescu-Mizil et al. (2012) measure coordination.

The words are model-written, and are not LIWC's.
"""

_CLASSES = {
    "articles": "a an the",
    "auxiliaries": """am is are was were be been being have has had having do does did will would shall should
        can could may might must ought cannot 'm 're 've 'll 'd ain't isn't aren't wasn't weren't haven't
        hasn't hadn't don't doesn't didn't won't wouldn't shouldn't can't couldn't mustn't""",
    "conjunctions": """and or but nor so yet because although though while whereas if unless whether when
        whenever until however""",
    "adverbs": """very really just also too only even still already again always never often usually sometimes
        quite rather almost here there now then soon maybe perhaps probably actually definitely especially
        simply totally well how why where""",
    "impersonal pronouns": """it its itself this that these those what whatever which who whom whose anything
        anyone anybody something someone somebody everything everyone everybody nothing nobody""",
    "personal pronouns": """i me my mine myself we us our ours ourselves you your yours yourself yourselves
        he him his himself she her hers herself they them their theirs themselves""",
    "prepositions": """about above across after against along among around as at before behind below beside
        between beyond by despite during except for from in inside into near of off on onto out outside over
        since than through to toward towards under up upon with within without""",
    "quantifiers": """all any both each either enough every few fewer half least less lot lots many more most
        much neither none plenty several some""",
}
FUNCTION_WORDS = {name: "|".join(words.split()) for name, words in _CLASSES.items()}
"""Each class is a query."""
