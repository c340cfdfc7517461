"""Words and spellings by which `languages.identify` recognises a language. All are in lower case."""

_FAMILIAR = """
    the and of to for with when from that this it is are was were be not in on by as at or if so into
    add adds added fixed fixes remove removed updated use make move rename bump change changed support
    should because instead before after now only more new some all translation translations
    el los las del una por para con que se al y cuando como pero porque sin desde los
    os das dos uma não com ao em quando foi são
    der die und nicht für mit von zu ein eine wird werden bei auf im dem den wenn aus beim nach als alle
    le les des du une pour dans sur avec pas est et au aux qui lors
    что чтобы это для из если когда теперь был была были как после чем или только все при
    що щоб це якщо коли тепер був була були як після або тільки від з
"""
FAMILIAR_WORDS = frozenset(_FAMILIAR.split())
"""Words that are common in the shipped model's languages, and rare in related languages."""

_BORROWED = """
    fix update upgrade delete drop clean cleanup refactor revert improve enable disable run set create build test
    tests file files config docs bug error errors crash version script scripts setup init minor typo plugin backend
"""
BORROWED_WORDS = frozenset(_BORROWED.split())
"""English words that commit messages in every language use, so they count only against weak markers."""

LANGUAGE_MARKERS = {
    "turkish": (
        "[ğış]|(?:ildi|lendi|landi|uldu|üldü|leri|lari|mesi|iyor)$",
        """ve bir bu için icin ile olarak olan daha yeni hata hatasi hatalar eklendi ekle ekledim ekleme
        düzeltildi duzeltildi düzeltme duzeltme düzelt güncelleme guncelleme güncelle giderildi silindi
        dosya dosyasi sayfa sayfasi kullanici sorun sorunu yapildi artik çünkü gibi sonra önce degisiklik
        ilk kodu küçük gereksiz""",
    ),
    "polish": (
        "[ąćęłńśźż]|szcz|(?:anie|enie|ania|enia|acja|acji|owych|owego|nych)$|^(?:prz|popraw|napraw)",
        """nie się sie dla przy oraz aby żeby gdy kiedy przez jako czy tylko już bo od po ze dodaj dodano
        dodanie dodany dodana dodane dodalem usunieto usun zmiana zmiany zmien zmieniono blad bledu bledy
        bledow plik pliku pliki plików obsluga strony strona nowy nowa nowe drobne testy testów danych""",
    ),
    "czech": (
        "[ěřůčďňťžšľĺŕ]|(?:ání|ení|ých|ého|ace[mn]í|ovat)$",
        """při pri aby nebo jsou není byl když ktorý který oprava opravy opraven opravena opraveno oprav
        pridan pridana pridano pridanie úprava úpravy uprava upravy chyba chyby chybu soubor souboru
        aktualizace nový nové nová podpora""",
    ),
    "vietnamese": (
        "[ăđơưĩũ\u1ea0-\u1ef9]",
        """và khi cho các không là có trong thêm xóa xoá tính trang dùng giao sua loi khong chuc nang nhat
        xoa nguoi dung dien cua duoc chinh hien thi dang nhap""",
    ),
    "indonesian": (
        "^(?:meng|meny|memp|memb|peng|peny|pemb|perb)[a-z]{2,}(?:kan|an|ki|ah|us)$|[a-z]{3}(?:kan|nya|isasi)$",
        """dan yang untuk dengan dari pada tidak ini itu agar saat karena ketika supaya bisa sudah belum akan
        ke di tambah menambah penambahan perbaiki perbaikan perbarui ubah perubahan hapus buat membuat
        halaman fitur pengguna tampilan kesalahan baru fungsi ganti gambar tombol bagian gagal kosong""",
    ),
    "italian": (
        "[ìò]|(?:zion[ei]|aggio|[aei]tà|ggi[aou]nt[aeio]|zzat[aeio])$|^(?:aggiorn|aggiun|corrett|rimoss|sistemat)",
        """di il che della dello delle degli dei dell nel nella nelle nell alla sul sulla dal dalla gli è
        più perché sono anche senza viene questo questa era dopo correggi corregge rimuovi rimuove
        risolto risolve modificato modificata modifiche migliorato migliora errore errori utente utenti
        nuovo nuova nuovi piccole evitare vuoto creato spostato gestione""",
    ),
    "dutch": (
        "[a-z]ij(?:[dfgklnstvz]|$)|(?:heid|ingen)$|^(?:toege|verwijder|aangepas|bijgew|opgelos|verbeter)",
        """het een van voor niet naar bij ook wordt worden zodat omdat wanneer deze dit dat aan uit te zijn
        nu geen meer toe voeg toevoegen aanpassen aanpassing fout fouten foutmelding nieuwe nieuw gebruiker
        gebruikers gebruik bestand bestanden gemaakt hersteld herstel pagina's knop leeg tekst""",
    ),
    "scandinavian": (
        "[åæøðþ]|^(?:uppdater|oppdater|opdater|tilf[oø]j|ändr(?:a|ing))",
        """och för inte är som av ett när på ikke til det ved fra lagt lägg lade tagit
        bort fixa fixat fixade fikset fiks rettet rett feil fejl fel fjern fjernet legg endret ny nye nya""",
    ),
    "finnish": (
        "ää|öö|(?:ssä|llä|stä|ttä|ksi|minen|ettu|attu)$|^(?:korja|lisä|päivi|poist)",
        "ja kun että jotta koska tai ovat nyt uusi virhe virheen sivu sivun muutos muutoksia parandus lisatud",
    ),
    "hungarian": (
        "[őű]|(?:ítás|ítés|ása|ése|ások|ések|ítva|ítve)$|^(?:hozzá|javít|frissít)",
        "és az egy hogy nem van mert amikor vagy új hiba hibák oldal fájl miatt javitas kell",
    ),
    "romanian": (
        "[șțţ]|(?:ului|[^a]ilor|elor|[^t]area)$|^(?:adaug|actualizat|corectat|reparat)",
        "și pentru în din cu nu este când sunt care pe unei unui eroare erori fisier modificari sters",
    ),
    "catalan": (
        "ŀ|(?:[^e]ació|eix|itzar|itzat|itza)$|^(?:afegi|afege|corregit|arreglat)",
        "amb els dels quan perquè però més això aquest aquesta fitxer fitxers canvis canvi usuari",
    ),
    "croatian": (
        "(?:anje|enje|anja|enja|acija|acije)$|^(?:isprav|poprav|dodan|dodat|uklonjen)",
        "za kada nije koji koja zbog kako bi ako sada prilikom greska greske izmjene izmene dodao",
    ),
    "baltic": (
        "[ėįųūāēīģķļņ]|^(?:pataisy|atnaujin|pievieno|izlabo)",
        "ir kad kai kuris klaida klaidos prideta lai",
    ),
    "tagalog": (
        "^(?:idinagdag|inayos|tinanggal|binago|nagdagdag)",
        "ang mga ng sa kapag hindi dahil upang ayusin",
    ),
    "swahili": (
        "^(?:ongeza|rekebisha|ondoa|sasisha|badilisha)",
        "kwa wa katika wakati ili kwenye hitilafu",
    ),
    "bulgarian": (
        "ъ(?![еёюя])|(?:ване|яне|ията|ките|ката|ната|нето)$|^(?:добавен|добавян|поправен|оправен|премахна)",
        "се е са във със който която което когато защото грешка грешки към може няма това ще беше като промени",
    ),
    "serbian": (
        "[ђјљњћџѓќѕ]",
        "када због грешке додата додат додато исправка исправке",
    ),
    "belarusian": (
        "ў|[шчж]ы|цца$|^(?:выпраў|дададз|дадан)",
        "калі каб памылка памылкі памылку пры гэта",
    ),
    "kazakh": (
        "[әғқңөұүһҗҳӣӯ]",
        "мен және үшін болон алдаа",
    ),
}
"""For each language, a pattern that only its words match, and words that are common in its commit messages.

A name also covers closely related languages.
"""
