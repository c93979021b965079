"""What a token can do in a keyword."""


class Role:
    """Those from NUMBER on are words: they are counted.

    Plain integers, since an enum is slow in the loop over forms and widens NumPy's byte arrays.
    """

    MARK = 0  # punctuation, a line break, a URL
    STOP = 1
    LINK = 2  # a stop word that may stand inside a phrase
    NUMBER = 3
    OTHER = 4  # a word that is never part of a keyword
    MODIFIER = 5
    ACTION = 6  # a verb form that can also name or describe something
    PREFIX = 7  # a word that mostly opens a compound
    SUFFIX = 8  # or mostly ends one
    GENERIC = 9  # a noun that says little alone
    NOUN = 10
    NAME = 11
    TERM = 12  # an entry of the user's lists, kept whole
    # Only an adapter's `regroup` gives these three.
    PERSON = 13
    OPINION = 14  # an evaluating or negated predicate: 好吃, 使いにくい, не работает
    PREDICATE = 15  # one that is an opinion only with its subject: крышка протекает


ROLES = 16  # a pair of roles must fit a byte
