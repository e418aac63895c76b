"""Real PDF and Office files, from the form to the server's converter."""

import io
import subprocess
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.servers import INSTALL_DIR

SCHEMAS = "http://schemas.openxmlformats.org"
#: The server's environment has libraries that write these two.
WRITE_XLSX_AND_PPTX = """
import openpyxl, pptx
book = openpyxl.Workbook()
book.active.append(["Service", "Port"])
book.active.append(["Café", 8080])
book.save("ports.xlsx")
deck = pptx.Presentation()
deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "We ship on Fridays."
deck.save("plan.pptx")
"""


def pdf(text):
    drawing = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R "
        "/Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body, index = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{index}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()


def docx(text):
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main">'
        f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def upload(*files):
    return [SimpleUploadedFile(*file) for file in files]


def test_pdf_word_excel_and_powerpoint_files_become_documents(screens, hindsight, api, bank, tmp_path):
    subprocess.run([INSTALL_DIR / "venv/bin/python", "-c", WRITE_XLSX_AND_PPTX], cwd=tmp_path, check=True)
    files = [(name, (tmp_path / name).read_bytes()) for name in ("ports.xlsx", "plan.pptx")]
    files += [("Report.PDF", pdf("We run Redis.")), ("café notes.docx", docx("We run Kafka."))]
    assert "Queued 4 documents" in screens.post("add_document", upload=upload(*files))
    hindsight.settle(bank)
    for (name, _), words in zip(files, ["Café | 8080", "on Fridays.", "We run Redis.", "We run Kafka."], strict=True):
        assert words in screens.get("document", name, show="facts")


def test_a_damaged_file_shows_as_failed(screens, hindsight, api, bank):
    screens.post("add_document", upload=upload(("cut.docx", docx("We run Kafka.")[:200])))
    hindsight.settle(bank)
    assert "The server could not read the file." in screens.get("operations", status="failed")
    assert api.documents.list(bank).total == 0


def test_two_files_of_one_name_are_refused(screens, api):
    files = upload(("a.pdf", pdf("One.")), ("a.pdf", pdf("Two.")))
    assert "Two of the files are called “a.pdf”" in screens.post("add_document", expect=400, upload=files)
