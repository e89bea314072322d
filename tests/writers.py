"""Documents as other programs write them: PDF by ReportLab, and Word by python-docx."""

import io

import docx
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from factwise.documents import read_document
from factwise.retrieval.passages import passages_of

STYLES = getSampleStyleSheet()


def passages(name, content):
    """What a model reads of a file."""
    data = content.encode() if isinstance(content, str) else content
    return [passage.text for passage in passages_of(read_document(name, data))]


def flowed_pdf(story, margins=None):
    """ReportLab breaks the lines and pages. `margins` draws on each page."""
    file = io.BytesIO()
    hooks = {"onFirstPage": margins, "onLaterPages": margins} if margins else {}
    SimpleDocTemplate(file).build(story, **hooks)
    return file.getvalue()


def pdf_paragraph(text, style="BodyText", **changes):
    return Paragraph(text, ParagraphStyle("own", STYLES[style], **changes))


def pdf_item(text, depth=1, marker="•"):
    style = ParagraphStyle(
        "item", STYLES["BodyText"], leftIndent=20 * depth, bulletIndent=20 * depth - 14
    )
    return Paragraph(text, style, bulletText=marker)


def drawn_pdf(*pages, **options):
    """Each page is a list of (x, y, text), of (x, y, text, size), and of functions that draw."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        for part in page:
            if callable(part):
                part(canvas)
            else:
                x, y, text, size = (*part, 10)[:4]
                canvas.setFont("Helvetica", size)
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def word_file(fill):
    document, file = docx.Document(), io.BytesIO()
    fill(document)
    document.save(file)
    return file.getvalue()
