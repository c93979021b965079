"""Builders of sample files, and reading them back."""

import csv
import io
import zipfile

import openpyxl
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from samples import TEXTS

from pipeline import Corpus

LEGACY = {"zh": ["gbk"], "ja": ["cp932", "euc_jp", "iso2022_jp"], "ru": ["cp1251", "koi8_r", "cp866"], "en": ["cp1252"]}
ENCODINGS = [(lang, own) for lang in TEXTS for own in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", *LEGACY[lang])]
HEADERS = {"zh": ["编号", "正文"], "ja": ["番号", "本文"], "ru": ["Номер", "Текст"], "en": ["ID", "Body"]}


def read(*sources, **options):
    corpus = Corpus(*sources, **options)
    return {name: corpus.document(name)["text"] for name in corpus.ids}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def delimited(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        for name, own in members.items():
            file.writestr(name, own)
    return content.getvalue()


def titles(*sources):
    return [row["title"] for row in Corpus(*sources).keywords()]


def changed(package, changes):
    """A ZIP file with some members added, dropped (None) or passed through a function."""
    with zipfile.ZipFile(io.BytesIO(package)) as file:
        members = {name: file.read(name) for name in file.namelist()}
    for name, change in changes.items():
        members[name] = change(members[name].decode()) if callable(change) else change
    return archive({name: content for name, content in members.items() if content is not None})


def pdf(text, **options):
    content = io.BytesIO()
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(content, pagesize=(2000, 200), **options)
    canvas.setFont("STSong-Light", 10)
    canvas.drawString(10, 100, text)
    canvas.save()
    return content.getvalue()
