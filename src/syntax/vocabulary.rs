//! The words that mean something to us, as data. Each list is in lower case, with `|` between its
//! entries.
//!
//! No list of words is ever complete. So these only say what a piece of structure means, such as a
//! leading verb or a note in brackets, and are never searched for in a task's own words.

#[derive(Clone, Copy)]
pub struct Words(&'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split('|')
    }

    pub fn contains(self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }
}

/// "Task" in other languages than English.
pub const TASK: Words = Words(
    "задача|задание|завдання|tarea|tarefa|tâche|tache|aufgabe|attività|compito|taak|zadanie|úkol|\
     uppgift|opgave|oppgave|görev|tugas|nhiệm vụ|タスク|任务|任務|작업|태스크|과제|งาน|कार्य|المهمة|\
     مهمة|משימה",
);

/// Articles and prepositions. What follows one is part of the sentence.
pub const LEAD_INS: Words = Words(
    "a|an|the|with|without|of|for|to|as|by|from|into|at|in|on|via|beside|under|above|below|before|\
     after|between|like|un|une|una|uno|um|uma|el|la|le|der|die|das|ein|eine|einem|con|com|mit|avec|de",
);

/// Those of [`LEAD_INS`] that may also end a task, as in "Log in".
pub const PARTICLES: Words = Words("in|on");

/// Words that say nothing of which task it is.
pub const FILLERS: Words =
    Words("and|or|is|are|be|it|its|that|this|all|each|when|if|not|no|new|up|using");

/// A note that starts with one of these gives its task up.
pub const CALLED_OFF: Words = Words(
    "skipped|deferred|postponed|cancelled|canceled|abandoned|withdrawn|not applicable|won't do|\
     won't fix|won't implement|n/a|out of scope|取消|対象外|取り下げ|撤回|中止|延期|スキップ|跳过|跳過|\
     생략|omitido|pulado",
);

/// So does one of these, unless it gives the reason why the task removes or moves something.
pub const NOT_NEEDED: Words = Words(
    "obsolete|superseded|dropped|removed|deleted|moved|duplicate of|no longer needed|\
     no longer required|no longer relevant|no longer applicable|not needed|not required|不要|廃止|废弃",
);

/// These leave the task open, but speak against a tick.
pub const NOT_YET: Words = Words("not done|not implemented|no longer|won't|未実装|未实现");

/// After a word such as "skipped", these start its reason. Any other word is what it describes.
pub const LINKS: Words =
    Words("to|by|for|in|as|until|due|because|since|per|and|but|anymore|here|now|after|with");

/// The whole title of a section whose tasks are given up.
pub const OUT_OF_SCOPE: Words = Words("out of scope|out-of-scope|not in scope|対象外");

/// What may follow "Optional" in such a title.
pub const WORK: Words = Words("tasks|work|items|steps|extras|enhancements|improvements");

/// A note with one of these says that the work may have needed no file of its own.
pub const DONE_OTHERWISE: Words = Words(
    "covered by|covered in|tested in|merged into|instead|follow-up|if missing|if needed|if required|\
     if it doesn't exist|if doesn't exist|if not exists",
);

/// A short note that starts with one of these leaves open whether the work is needed.
pub const HEDGES: Words = Words("or|if|si|se|ou|oder|falls|если|如果|如需|若|或|必要|または|필요");

/// A task that leads with one of these tries work out or hands it over, and adds none.
pub const TRYING_OUT: Words = Words(
    "manual|manually|verify|validate|confirm|test|run|smoke|archive|deploy|commit|push|归档|verificar|validar|probar|testar|手动|手動|验证|驗證|\
     测试|測試|确认|動作確認",
);

/// A note that starts with one of these says that nobody need do the work.
pub const OPTIONAL: Words =
    Words("optional|opcional|optionnel|facultatif|опционально|任意|オプション|可选|可選|선택");

/// A requirement whose heading has one of these needs no task.
pub const SET_ASIDE: Words = Words(
    "~~|(optional|(future|deferred|out of scope|not in scope|non-goal|non goal|nongoal|(removed|\
     deprecated|superseded|廃止|取り下げ|対象外|将来|非目標|非目标|実装完了|実装済|비목표",
);

/// Between a verb and a path, these make the file the place of the work, and not its object.
pub const PLACES: Words = Words("in|into|to|from|within|inside|on|for|en|em|no|na|dans|в");

/// A note on a path that starts with one of these says that the file is new.
pub const NEW_FILE: Words = Words("new|nuevo|novo|新規|新建|新增|신규");

/// The same for one that is there already.
pub const OLD_FILE: Words = Words("existing|modify|modified|continue|extend|update|既存|修改|기존");

// Names of files and folders.

/// The first folders in which code and tests usually lie.
pub const CODE_FOLDERS: Words = Words(
    "src|lib|app|apps|pkg|cmd|internal|packages|test|tests|__tests__|e2e|spec|scripts|components|\
     backend|frontend|server|client|api",
);

/// What many unrelated files are called.
pub const COMMONPLACE_NAMES: Words = Words(
    "index|page|layout|route|routes|main|mod|lib|app|__init__|init|utils|util|helpers|types|config|\
     settings|constants|models|model|views|urls|schema|service|handler|client|test|tests|tasks|\
     conftest|readme|package|setup|error|errors|loading|styles|base|api",
);

pub const DOCUMENT_EXTENSIONS: Words = Words("md|mdx|markdown|txt|rst|adoc|pdf");

// What a status line may say.

pub const STATUS_PASS: Words = Words("complete|completed|done|finished|pass|passed");
pub const STATUS_PENDING: Words = Words("pending|not started|not_started|not-started|todo|to do");
pub const STATUS_IN_PROGRESS: Words =
    Words("in progress|in_progress|in-progress|inprogress|started|wip");
pub const STATUS_BLOCKED: Words = Words("blocked");
pub const STATUS_SKIPPED: Words = Words("skipped");

/// What else the status of a whole spec may say when it is finished.
pub const SPEC_FINISHED: Words = Words(
    "implemented|shipped|implementation complete|implementation-complete|implementation_complete",
);

/// After "Done", these take it back.
pub const CONDITIONS: Words = Words("except|but|when|once|if|after|unless|until|pending");

// The verbs that a task may lead with.

pub const CREATE: Words = Words(
    "create|scaffold|crear|crea|cree|criar|crie|cria|créer|crée|erstelle|erstellen|создать|\
     创建|創建|新建|建立|作成|新設|생성",
);

pub const REMOVE: Words = Words(
    "remove|delete|drop|retire|deprecate|eliminate|eliminar|elimina|borrar|remover|remova|excluir|\
     deletar|supprimer|entferne|entfernen|удалить|删除|刪除|移除|削除|廃止|삭제|제거",
);

pub const RENAME: Words = Words(
    "rename|move|merge|replace|migrate|renombrar|renomear|mover|renommer|переименовать|重命名|移动|\
     移動|迁移|リネーム|이동",
);

pub const READ: Words = Words(
    "check|review|validate|verify|audit|inspect|confirm|proofread|read|revisar|verificar|validar|\
     vérifier|prüfe|проверить|检查|檢查|验证|驗證|审查|确认|確認|検証|レビュー|검증|확인|검토",
);

/// Any other work on a file.
pub const CHANGE: Words = Words(
    "add|write|update|fix|implement|edit|correct|change|improve|refactor|extend|实现|實現|實作|添加|\
     新增|编写|更新|修改|修复|実装|追加|修正|구현|추가|수정|작성",
);
