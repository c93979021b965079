"""Chinese rules that tests/cases/zh.toml cannot express."""

import subprocess
import sys


def test_files_in_the_working_folder_are_not_taken_for_openccs(tmp_path):
    for name in ("t2s.json", "TSCharacters.ocd2", "TSPhrases.ocd2"):
        (tmp_path / name).write_text("{}")
    code = "import pipeline; print(pipeline.Corpus.from_texts(['颱風來了。'], lang='zh').explain('台风')[0]['count'])"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("1\n", "")
