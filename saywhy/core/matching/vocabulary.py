"""The words with which a subject calls a change harmless, in the model's ten languages.

The languages are English, German, French, Spanish, Portuguese, Russian, Ukrainian, Chinese, Japanese and Korean.
A word that ends in `*` is a stem. Latin letters have no accents here, and a phrase is joined by `_`.
"""

from typing import Literal

Topic = Literal["spelling", "documentation", "comments", "formatting", "lint", "version", "tests", "no effect"]

TOPIC_WORDS: dict[Topic, str] = {
    "spelling": """typo typos typographical typografi* misspel* mispel* spelling spellings grammar grammatical wording
        reword* rephras* proofread* spellcheck spell_check codespell punctuation capitalization capitalisation
        tippfehler schreibfehler rechtschreib* vertipper grammatik* formulierung* coquille* orthograph* faute fautes
        frappe grammaire errata erratas ortogra* tipografi* tipeo digitacao gramatica* redaccion опечат* орфограф*
        граммати* грамати* очепят* одрук* друкарськ* описк* правопис* формулиров* формулюван* 错别字 错字 拼写 笔误 錯字
        錯別字 拼寫 措辞 誤字 脱字 タイポ スペル 誤記 綴り 오타 오탈자 맞춤법 철자""",
    "documentation": """doc docs documentation documentations docu readme readmes changelog docstring docstrings javadoc
        javadocs jsdoc godoc rustdoc phpdoc kdoc release_notes contributing contribution_guide user_guide started_guide
        migration_guide upgrade_guide installation_guide installation_instructions install_instructions
        user_manual man_page manpage faq tutorial docblock docblocks moduledoc doxygen copyright license_header
        license_headers doku dokumentation* documentacion documentacao документаци* документаці* доки доку ридми 文档
        文檔 ドキュメント 문서 리드미""",
    "comments": """comment comments kommentar* commentaire* comentario* комментари* коммент комменты коментар* 注释 註釋
        註解 コメント 주석""",
    "formatting": """format formats formatting formatted reformat* fmt gofmt rustfmt prettier prettify black isort
        clang_format formatter autoformat* line_wrapping rewrap whitespace whitespaces white_space spaces spacing tabs
        indent indents indentation reindent* newline newlines blank_line blank_lines long_lines line_length sort_imports
        import_order empty_line empty_lines line_endings formatier* einruckung* leerzeichen
        leerzeile* formatage mise_en_forme espaces formato formateo formatear formatea formateado sangria indentacion
        identacion espacios formatacao formatar formata formatando indentacao identacao espacos форматирова* отформатир*
        отступ* пробел* форматуван* відформат* відступ* пробіл* 格式 缩进 縮排 空格 空行 空白 排版 代码风格 フォーマット
        整形 インデント 改行 포맷팅 포매팅 포맷 들여쓰기 공백 줄바꿈 개행 formated formating""",
    "lint": """lint lints linter linters linting eslint flake8 pylint rubocop clippy pep8 ruff golint checkstyle style
        code_style coding_style codestyle estilo линт* лінт* リント 린트""",
    "version": """version versions release bump bumped bumping development_iteration versionsnummer versao versi*
        lanzamiento верси* версі* релиз* реліз* 版本号 版本 发布 バージョン リリース 버전 릴리스 릴리즈""",
    "tests": """test tests testcase testcases unittest unittests specs coverage testfall* testfalle prueba pruebas teste
        testes тест тесты тестов теста тести тестів 单元测试 测试 測試 テスト 테스트""",
    "no effect": "cosmetic cosmetics",
}

NO_EFFECT = (
    *("no functional change", "non-functional change", "no functionality change", "no change in functionality"),
    *("no behavior change", "no behaviour change", "no behavioral change", "no behavioural change"),
    *("no change in behavio", "no changes in behavio", "no change to behavio", "no change of behavio"),
    *("no logic change", "no code change", "no semantic change", "no-op change"),
    *("keine funktionale", "keine funktionsanderung", "ohne funktionale", "ohne funktionsanderung"),
    *("aucun changement fonctionnel", "pas de changement fonctionnel", "sans changement fonctionnel"),
    *("sin cambios funcionales", "sin cambio funcional", "sem mudanca funcional", "sem mudancas funcionais"),
    *("sem alteracao funcional", "sem alteracoes funcionais", "без функциональных измен", "без изменения логики"),
    *("без изменений логики", "без функціональних змін", "без зміни логіки", "无功能", "不影响功能", "没有功能"),
    *("機能変更なし", "機能の変更なし", "機能的な変更なし", "動作に変更なし", "기능 변경 없", "기능 변화 없"),
)

FILLER = """a an the some few couple several more less another other one two all various misc this that these just only
    minor small tiny little trivial quick simple slight slightly obvious silly stupid dumb oops nit nits bit again fix
    fixes fixed fixing fixup correct corrects corrected correcting correction corrections update updates updated
    updating add adds added adding remove removes removed removing delete drop strip trim improve improves improved
    improving improvement improvements clarify clarified clarification clean cleans cleaned cleaning cleanup cleanups up
    tidy tidied polish tweak tweaks tweaked adjust adjusted adjustment adjustments change changes changed edit edits
    edited apply applied run ran make satisfy appease please silence resolve address refresh rewrite revise expand
    extend write increase increment prepare prep cut next new better consistent normalize normalise happy missing
    outdated stale obsolete old wrong incorrect broken extra unnecessary trailing stray redundant unused code source
    file files line lines text error errors mistake mistakes issue issues warning warnings number link links unit
    integration regression case cases inline patch cargo go npm md rst txt chore pass v inconsistent convert set found
    long reflow wrap package crate auto publish tag touch duplicated word words getting grammatically behoben behebe*
    korrigier* korrektur* aktualisier* angepasst anpass* entfern* hinzu* erganz* verbesser* erhoh* bereinig* uberarbeit*
    klein* gefixt der die das den ein eine einen einige nur neue warnung* fehler corrig* correc* correg* ajout* mise
    mettre met jour maj supprim* suppression amelior* petit* nettoy* nouvelle le la les l un une quelques d de du des
    montee passage arregl* actualiz* atualiz* agreg* anad* elimin* mejor* ajust* pequen* subir sube aument* increment*
    el los las una unos nueva errores codigo adicion* remov* melhor* o os as um uma nova erro erros do da dos das
    unitari* исправ* поправ* правк* фикс* обнов* добав* удал* убра* улучш* мелк* небольш* подня* повыш* нов* код кода
    ошибк* ошибок виправ* онов* дода* видал* прибра* дрібн* підня* підвищ* коду помилк* помилок 修复 修正 修改 更正 纠正
    更新 添加 增加 新增 补充 完善 删除 移除 去除 去掉 调整 优化 整理 升级 提升 统一 错误 问题 代码 多余 一些 一个 几个
    用例 小 的 中 了 化 仅 追加 削除 調整 改善 変更 軽微 ミス コード エラー 警告 不要 上げる 上げ アップ 直す 直し する
    しました した のみ を の な 수정 업데이트 추가 삭제 제거 정리 변경 개선 보완 적용 갱신 작성 올림 코드 오류 불필요한
    업 화"""

PLACE_WORDS = """in of for to on at from with inside within across throughout about around regarding per via using after
    by im fur von auf zu zur zum dans sur pour vers en para em no na nos nas в во для до к на у"""
"""What follows one of these says where the change is, not what it is."""

CLAUSE_WORDS = "and also plus but so because when which und et y e и і та"

AMBIGUOUS = frozenset(
    "format formats formatter fmt tabs newline newlines spaces spacing black indent formato 格式".split()
)
"""Among other words, these name something that the program handles more often than the layout of its code."""

RELEASE_VERBS = "prepare prep start begin tag cut publish".split()

# These are looked for anywhere in a subject.
OTHER_COMMENTS = (
    *(
        "review",
        "address",
        "solv",
        "reflect",
        "pr ",
        "feedback",
        "comments from",
        "per comment",
        "process",
        "fixes for",
        "comment out",
    ),
    *("주석처리", "주석 처리", "コメントアウト", "注释掉"),
)
"""With one of these, a comment is a reviewer's, or code that was switched off."""
REPAIR = "fix pass fail remov corr arregl beho исправ фикс виправ 修正 修复 수정".split()
APPEARANCE = ("style", "estilo", "spacing", "cosmetic", "줄바꿈", "排版")
CODE_LAYOUT = ("format", "indent", "whitespace", "lint", "cod", "prettier", "line")

COMMON = frozenset(
    """allow avoid change ensure handle implement introduce instead into move moved prevent refactor refactoring rename
    renamed replace simplify should support supports that them then there they were will would have been does used
    uses function method class option flag helper logic value values name names when where while without feat
    drop dropped delete deleted create enable disable deprecate extract rework optimize speed crash bugs handling
    check call calls return returns work works""".split()
)
"""Words that say too little to show that a message is about some code."""
