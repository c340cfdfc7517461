import pytest

from saywhy.classifier.languages import identify, readable_languages

OTHERS = {
    "arabic": ["إصلاح خطأ في صفحة تسجيل الدخول", "fix: رفع مشکل ورود در login page"],
    "thai": ["แก้ไขข้อผิดพลาดในหน้าเข้าสู่ระบบ"],
    "devanagari": ["लॉगिन पेज में त्रुटि ठीक की", "feat: API में caching जोड़ी गई ताकि पेज जल्दी खुले"],
    "greek": ["Διόρθωση σφάλματος στη σελίδα σύνδεσης"],
    "hebrew": ["fix(auth): תיקון באג בדף הכניסה"],
    "turkish": ["Giriş sayfasındaki hata düzeltildi", "odeme ekrani eklendi", "Sepet boşken uygulama çöküyordu"],
    "polish": ["Poprawiono błąd logowania", "dodanie walidacji formularza", "Napraw wyciek pamięci w parserze"],
    "vietnamese": ["Sửa lỗi đăng nhập khi mật khẩu trống", "sua loi hien thi gio hang", "Thêm trang thanh toán"],
    "indonesian": [
        "Perbaiki bug pada halaman login",
        "Menambahkan validasi email agar pengguna tidak salah ketik",
        "fix error saat upload gambar",
    ],
    "italian": [
        "Corretto il calcolo del totale nel carrello",
        "Aggiunta la validazione per evitare un crash con una lista vuota",
        "Rimuovi le dipendenze inutilizzate",
        "Risolve un problema con il login quando la password è vuota",
    ],
    "dutch": [
        "Fout in de winkelwagen opgelost",
        "Voeg een cache toe zodat de pagina sneller laadt",
        "Verwijder ongebruikte code",
        "Herstel crash als het configuratiebestand leeg is",
    ],
    "czech": ["Oprava chyby při přihlášení"],
    "scandinavian": ["Åtgärda krasch när filen är tom", "Fjernet ubrugt kode fra forsiden"],
    "finnish": ["Korjaa kaatuminen kun tiedosto on tyhjä"],
    "hungarian": ["Bejelentkezési hiba javítása"],
    "romanian": ["Repară eroarea de autentificare pentru utilizatorii noi"],
    "bulgarian": ["Поправена е грешка при влизане, когато паролата е празна"],
    "serbian": ["Исправљена грешка при пријави"],
}
READ = {
    "latin": [
        "Fix crash when the config file is empty",
        "Increase the jest timeout",
        *("update po files", "fix ng build", "ng serve proxy", "update ja po files", "tidy di container", "az login"),
        *("fix vulkan crash", "update intellij config", "update yang models", "fix ir lowering"),
        "Add Łukasz Żółć to AUTHORS",
        "Add the Turkish translation of giriş",
        "Show the greeting مرحبا from right to left in the header",
        "Rename `dodaj_plik` and src/halaman/untuk.py",
        "Corrige el error al iniciar sesión con una contraseña vacía",
        "Corrige a validação do formulário para evitar falhas",
        "Größe der Schaltfläche für Tablets geändert",
        "Évite un plantage lorsque le fichier est vide",
        *("asdf", "asdf qwer zxcv", "jjjjj", ".", "", "🎉", "¯\\_(ツ)_/¯", "ಠ_ಠ", "1234", "wip", "π"),
    ],
    "cyrillic": ["Исправлено падение при пустом файле", "Виправлено збій, коли файл порожній", "фывфыв"],
    "cjk": ["修复配置为空时的崩溃", "fix: 設定が空のときのクラッシュを修正", "test: 新增 sa-token-redis 测试"],
    "hangul": ["설정 파일이 비어 있을 때 충돌 수정"],
}


@pytest.mark.parametrize(
    ("language", "text"), [(language, text) for language, texts in (OTHERS | READ).items() for text in texts]
)
def test_identify(language, text):
    assert identify(text) == language


def test_the_shipped_model_abstains_on_other_languages_alone(scorer):
    assert set(scorer.score([text for texts in OTHERS.values() for text in texts])) == {None}
    assert None not in scorer.score([text for texts in READ.values() for text in texts])


def test_a_model_reads_what_it_had_enough_examples_of():
    assert readable_languages(OTHERS["italian"] * 20 + OTHERS["thai"] * 3) == {"latin", "italian"}
