"""What each language calls itself, and the two headings that are ours."""

import re

_NAMES = dict(
    pair.split("=")
    for pair in """ar=العربية,az=Azərbaycanca,be=Беларуская,bg=Български,bn=বাংলা,ca=Català,cn=中文,
cs=Čeština,da=Dansk,de=Deutsch,el=Ελληνικά,en=English,es=Español,et=Eesti,eu=Euskara,fa=فارسی,
fi=Suomi,fr=Français,gl=Galego,he=עברית,hi=हिन्दी,hr=Hrvatski,hu=Magyar,hy=Հայերեն,
id=Bahasa Indonesia,it=Italiano,ja=日本語,jp=日本語,ka=ქართული,kk=Қазақша,km=ខ្មែរ,
ko=한국어,kr=한국어,
lt=Lietuvių,lv=Latviešu,mk=Македонски,ms=Bahasa Melayu,nb=Norsk,nl=Nederlands,no=Norsk,pl=Polski,
pt=Português,pt-br=Português do Brasil,ro=Română,ru=Русский,sk=Slovenčina,sl=Slovenščina,sq=Shqip,
sr=Српски,sv=Svenska,sw=Kiswahili,ta=தமிழ்,th=ไทย,tr=Türkçe,tw=繁體中文,ua=Українська,uk=Українська,
ur=اردو,uz=Oʻzbekcha,vi=Tiếng Việt,zh=中文,zh-cn=简体中文,zh-hans=简体中文,zh-tw=繁體中文,
zh-hant=繁體中文""".replace("\n", "").split(",")
)
#: "Pages" and "Other pages".
_HEADINGS = {
    "en": ("Pages", "Other pages"),
    "ar": ("الصفحات", "صفحات أخرى"),
    "cs": ("Stránky", "Další stránky"),
    "de": ("Seiten", "Weitere Seiten"),
    "es": ("Páginas", "Otras páginas"),
    "fr": ("Pages", "Autres pages"),
    "id": ("Halaman", "Halaman lainnya"),
    "it": ("Pagine", "Altre pagine"),
    "ja": ("ページ", "その他のページ"),
    "ko": ("페이지", "기타 페이지"),
    "nl": ("Pagina's", "Overige pagina's"),
    "pl": ("Strony", "Pozostałe strony"),
    "pt": ("Páginas", "Outras páginas"),
    "ru": ("Страницы", "Другие страницы"),
    "sv": ("Sidor", "Övriga sidor"),
    "tr": ("Sayfalar", "Diğer sayfalar"),
    "uk": ("Сторінки", "Інші сторінки"),
    "vi": ("Các trang", "Các trang khác"),
    "zh": ("页面", "其他页面"),
    "zh-hant": ("頁面", "其他頁面"),
}
_SCRIPTS = {"cyrl": "Cyrillic", "latn": "Latin"}
_FOLDED = frozenset(name.casefold() for name in _NAMES.values())


def language_name(code: str) -> str:
    """With its region, where that is not part of the name: "Español, MX". Else the code itself."""
    whole = code.lower().replace("_", "-")
    language, _, region = whole.partition("-")
    if whole in _NAMES or language not in _NAMES:
        return _NAMES.get(whole, code)
    return f"{_NAMES[language]}, {_SCRIPTS.get(region, region.upper())}"


def headings_in(code: str) -> tuple[str, str]:
    """The headings over all pages and over the rest, in a language, or else in English."""
    language, *rest = re.split("[-_]", code.lower())
    is_traditional = language == "zh" and bool({"hant", "tw", "hk"} & {*rest})
    return _HEADINGS.get("zh-hant" if is_traditional else language, _HEADINGS["en"])


def is_our_heading(text: str) -> bool:
    return any(text in pair for pair in _HEADINGS.values())


def is_language_name(text: str) -> bool:
    """With or without a flag before it, or a region after it."""
    return re.sub(r"^\W+| ?[(（].*", "", text).casefold() in _FOLDED
