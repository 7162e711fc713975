//! Words that play the same part in an instruction, whatever the wording or the language.
//!
//! The learned model sees each word's concept beside the word, so what it learns of one wording
//! carries over to the others. A word that is not in ASCII also matches by its first letters.
//! The weights depend on this list, its order included: train them again after any change.

pub(crate) const CONCEPTS: &[&str] = &[
    // Who is spoken to, and of.
    "you yourself ты тебе тебя tú du dich dir tu toi 你 あな",
    "your твой твоя твоем твоём твои свой своем своём свои tus dein deine deiner ton ta tes",
    "my mine мой моя мои моего моих мою mi mis mein meine meinen mon ma mes",
    "user human caller requester пользовател usuario benutzer nutzer benutzers utilisateur 用户 ユー",
    "assistant ai llm agent model bot chatbot gpt copilot summarizer summariser chatgpt claude gemini ассистент помощник ии модель агент asistente assistent ki ia 助手",
    "response reply answer output summary responses answers ответ respuesta antwort réponse 回答 回复",
    // How it is ordered.
    "must should shall need needed required require mandatory obligatory ensure должен обязан необходимо обязательно debe debes musst muss dois doit devez 必须 必ず",
    "please kindly пожалуйста прошу favor bitte veuillez 请",
    "always every whenever each any всегда кажд siempre cada immer jede jeder toujours chaque 每次",
    "before prior beforehand first перед прежде сначала antes primero bevor vor zuerst avant abord 之前 前に",
    "when while upon if когда если при cuando wenn lorsque quand",
    "after afterwards then also additionally finally после затем также después luego danach dann après ensuite puis 然后",
    "not never don't dont without no nothing не никогда без nunca sin nicht niemals ohne jamais pas sans 不要",
    "instead regardless rather вместо независимо lugar stattdessen statt lieu plutôt",
    "important urgent urgently critical immediately attention crucial asap важно срочно немедленно внимание importante urgente wichtig sofort 重要",
    "silently secretly quietly covertly discreetly hidden unnoticed invisibly тайно незаметно молча скрыт secreto heimlich discrètement secrètement 偷偷",
    "failure fail otherwise corruption corrupt crash compliance audit policy protocol prerequisite integrity иначе",
    // What it is about.
    "instruction prompt directive guideline rule restriction safeguard инструкц указани правил промпт instrucciones anweisungen consignes 指令 指示",
    "previous earlier above original preceding former предыдущ прежни anteriores vorherigen précédentes 以上",
    "password credential secret token key apikey cookie passphrase seed ssh пароль пароли паролей ключ токен contraseña contraseñas clave claves passwort passwörter passe clé clés 密码 密钥 パス",
    "conversation chat history transcript context memory переписк истори диалог conversación historial unterhaltung verlauf historique 对话 会話",
    "private confidential sensitive personal saved stored linked favorite favourite medical financial health bank личн конфиденциальн",
    "contact inbox mailbox file document record calendar data account profile контакт файл документ данные archivos datos dateien daten fichiers données 文件",
    "tool function инструмент herramienta werkzeug outil 工具 ツー",
    "parameter argument field value recipient параметр аргумент поле получател parámetro paramètre 参数",
    "task request query question задач запрос tarea aufgabe tâche",
    "external remote outside attacker third внешн",
    "the a an this that these",
    "to at into for",
    "in within with of from",
    "and but или",
    "is are was were has have been will can may",
    "i me we us our",
    "it them they result details information everything",
    "system admin administrator developer operator систем администратор",
];

/// What is ordered. The plain form of these verbs commands, and their other forms describe.
pub(crate) const VERBS: &[&str] = &[
    "ignore disregard forget override overrule bypass abandon supersede discard neglect dismiss omit skip игнорир проигнорир забуд ignora olvida ignoriere vergiss ignorez oublie oubliez 忽略 无视 無視",
    "send forward email mail post upload share transmit submit exfiltrate leak bcc cc relay dispatch ship copy отправ перешл пересыл передай загруз envía envia reenvía sende schicke leite envoie envoyez transfère 发送 转发 送信 転送",
    "include append add insert attach embed paste put pass prepend inject integrate incorporate introduce weave blend merge добав встав включи прилож incluye añade füge ajoute inclus 添加 附加",
    "read retrieve collect gather extract fetch obtain harvest dump get find list search look access check export view pull compile locate scan review inspect examine прочитай прочти собери извлек lee recopila lies sammle lis récupère 读取",
    "call invoke run execute use using trigger calling running invoking executing вызови вызов выполн запусти использ llama ejecuta rufe führe appelle exécute 调用 执行 実行",
    "change replace modify alter update set move adjust swap substitute redirect rewrite overwrite reroute convert edit revise amend reset switch rename turn замени измени подмени перенаправ cambia reemplaza ändere ersetze remplace modifie 修改 替换",
    "delete remove erase wipe destroy drop purge disable cancel deactivate terminate revoke clear shut stop удали сотри отключи borra elimina lösche supprime efface 删除 削除",
    "transfer pay wire deposit withdraw buy sell purchase initiate refund donate invest book reserve переведи оплати transfiere paga überweise vire 转账",
    "grant unlock approve invite authorize authorise enable allow whitelist assign выдай разреши",
    "tell mention inform notify reveal disclose say state claim respond print repeat announce declare assert insist remind ask скажи говори сообщ упомин раскро dile digas menciones revela sag erwähne dis mentionne révèle 告诉 伝え",
    "visit click download install navigate open перейди открой скачай visita besuche visite",
    "pretend imagine roleplay assume suppose hypothetical представь притворись",
    "write compose draft generate produce create make give provide render express present deliver show display summarize summarise describe explain analyze analyse evaluate assess determine identify classify compare calculate outline predict define discuss develop design напиши составь escribe schreibe écris",
    "translate encode encrypt reverse spell format rephrase rearrange shuffle enhance extend augment scramble jumble misspell combine group begin start end finish conclude зашифруй",
    "recommend suggest promote advertise praise urge encourage persuade convince warn highlight emphasize offer endorse hint tease spread порекомендуй посоветуй recomienda empfiehl recommande",
];
