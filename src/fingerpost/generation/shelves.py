"""A shop's products, by the collections that offer them."""

import re
from collections import defaultdict

from fingerpost.generation.titles import Titles
from fingerpost.site.content import is_product, is_shop
from fingerpost.site.site import Site

_SHELF = re.compile(r"(.*/(?:collections?|(?:product-)?category|categories)/.+?)(?:/page/\d+)?")
_FEWEST = 3


def collections_of(site: Site, titles: Titles) -> dict[str, str]:
    """By product URL, the name of the smallest collection that has it: not "All products"."""
    if not is_shop(site):
        return {}
    names: dict[str, str] = {}
    stock: dict[str, set[str]] = defaultdict(set)
    for page in site.pages:
        if (shelf := _SHELF.fullmatch(page.stem)) and not is_product(page.url):
            names.setdefault(shelf[1], titles.options(page)[0])
            linked = filter(None, map(site.pages.find, filter(is_product, page.html.links)))
            stock[shelf[1]].update(product.url for product in linked)
    found: dict[str, str] = {}
    for stem in sorted(stock, key=lambda stem: (len(stock[stem]), stem)):
        if len(free := stock[stem] - found.keys()) >= _FEWEST:
            found |= dict.fromkeys(sorted(free), names[stem])
    return found
