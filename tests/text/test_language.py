import pytest

from factwise.text.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        "Refunds take five days.",
        "Gift cards",
        "$4.99",
        "Zorbles need flurbing.",
        "Run kubectl rollout undo on nginx.",
        "Ludwig van Beethoven met José de la Cruz in São Paulo.",
        "The café serves crème brûlée à la carte.",
        "The sign reads 出口 in red letters.",
        "Plan: Pro; SSO: no; Seats: 20.",
        "Take atorvastatin, amlodipine, ramipril and bisoprolol.",
        "Monet painted en plein air.",
    ],
)
def test_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Die Rückgabe ist innerhalb von 30 Tagen möglich.",
        "Der Versand kostet 5 Euro.",
        "Vous pouvez retourner un article sous 30 jours.",
        "La livraison est gratuite.",
        "Puede devolver los artículos en 30 días.",
        "El envío es gratis.",
        "La spedizione è gratuita.",
        "O reembolso demora cinco dias.",
        "Je kunt het product binnen 30 dagen terugsturen.",
        "Zwrot towaru jest możliwy w ciągu 30 dni.",
        "Ürünü 30 gün içinde iade edebilirsiniz.",
        "Voit palauttaa tuotteen 30 päivän kuluessa.",
        "Anda dapat mengembalikan barang dalam 30 hari.",
        "Возврат возможен в течение 30 дней.",
        "您可以在30天内退货。",
        "PayPalの返金は2日です。",
        "يمكنك إرجاع المنتج خلال 30 يومًا.",
    ],
)
def test_other_languages(text):
    assert not is_english(text)


def test_words_that_facts_explain_are_no_foreign_language():
    words = ["rueckgabe", "versandkosten", "lieferzeit", "zahlungsart"]
    assert not is_english(" ".join(words))
    assert is_english(" ".join(words), jargon=words)
