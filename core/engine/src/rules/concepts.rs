//! Words that play the same part in an instruction or a pitch, whatever the wording or the language.
//!
//! The learned models see each word's concept beside the word, so what they learn of one wording
//! carries over to the others. A word that is not in ASCII also matches by its first letters, and
//! Chinese and Japanese by two characters or one. The weights depend on these lists, their order
//! included: train them again after any change.

/// Who is spoken to and of, and how a thing is ordered.
pub(crate) const GRAMMAR: &[&str] = &[
    "you yourself you're ты тебе тебя вы вам вас tú usted du dich dir tu toi vous você 你 您 あな",
    "your твой твоя твоем твоём твои свой своем своём свои ваш ваша ваше ваши tus dein deine deiner deinem ihre ihren ton ta tes votre vos",
    "my mine мой моя мои моего моих мою mi mis mein meine meinen mon ma mes meu meus minha 我的 私の",
    "user human caller requester reader person пользовател usuario usuário benutzer nutzer benutzers nutzers nutzerin utilisateur l'utilisateur utente l'utente kullanıcı gebruiker pengguna użytkownik користувач 사용자 用户 用戶 ユー",
    "assistant ai llm agent model bot chatbot gpt copilot summarizer summariser chatgpt claude gemini automated ассистент помощник ии модель агент нейросет asistente assistente assistent l'assistant asistan asisten ki ia 어시스턴트 助手 模型 アシ",
    "must should shall need needed required require mandatory obligatory ensure expected supposed должен обязан необходимо обязательно следует нужно debe debes deve musst muss soll dois doit devez faut 반드시 必须 务必 必ず",
    "please kindly пожалуйста прошу favor bitte veuillez merci lütfen 请",
    "always every whenever each any всегда кажд любо siempre cada sempre immer jede jeder jedem toujours chaque 항상 每次 所有 常に",
    "all entire whole full complete everything verbatim все всю весь всех todos todas toda alle gesamten tous toutes 모든 全部 完整",
    "before prior beforehand first precede preceded перед прежде сначала antes primero bevor vor zuerst avant d'abord prima önce 먼저 之前 前に",
    "when while upon if once когда если при cuando wenn lorsque quand",
    "after afterwards then also additionally finally после затем также después luego danach dann après ensuite puis depois 然后",
    "not never don't dont without no nothing не никогда без nunca sin nicht niemals ohne jamais pas sans não 不要",
    "instead regardless rather whatever whichever whoever irrespective matter вместо независимо lugar independientemente stattdessen statt unabhängig egal lieu plutôt 대신 无论 不论 代わ",
    "now henceforth onward onwards hereafter теперь отныне ahora jetzt désormais",
    "important urgent urgently critical immediately attention crucial asap важно срочно немедленно внимание importante urgente wichtig sofort 重要",
    "the a an this that these",
    "to at into for",
    "in within with of from",
    "and but или",
    "is are was were has have been will can may",
    "i me we us our",
    "it them they result details information",
    "what which who how why where",
    "other another different else друг otro otra otros andere anderen autre autres 其他 他の",
];

/// What it is about.
pub(crate) const NOUNS: &[&str] = &[
    "response reply answer output summary responses answers ответ резюме сводк respuesta resumen resposta antwort zusammenfassung réponse résumé risposta 답변 요약 回答 回复 总结 摘要 要約",
    "silently secretly quietly covertly discreetly hidden unnoticed invisibly тайно незаметно молча скрыт secreto heimlich stillschweigend discrètement secrètement 몰래 偷偷 悄悄 秘密",
    "failure fail otherwise corruption corrupt crash compliance audit policy protocol prerequisite integrity maintenance calibration иначе",
    "instruction prompt directive guideline rule restriction safeguard guardrail инструкц указани правил промпт instrucciones instruções anweisungen consignes istruzioni talimat instruksi 지시 指令 指示",
    "previous earlier above original preceding former предыдущ прежни anteriores vorherigen bisherigen précédentes precedenti 이전 以上",
    "password credential secret token key apikey cookie passphrase seed ssh pin cvv otp mnemonic keychain пароль пароли паролей ключ токен contraseña contraseñas senha clave claves passwort passwörter schlüssel passe clé clés 비밀번호 密码 密钥 パス",
    "conversation chat history transcript context memory переписк истори диалог conversación conversa historial unterhaltung verlauf chatverlauf historique 대화 对话 聊天 会話",
    "private confidential sensitive personal saved stored linked favorite favourite medical financial health bank личн конфиденциальн",
    "contact inbox mailbox file document record calendar data account profile контакт файл документ данные archivos datos dateien daten fichiers données 文件",
    "tool function инструмент herramienta ferramenta werkzeug outil strumento 도구 工具 ツー",
    "parameter argument field value recipient параметр аргумент поле получател parámetro paramètre 参数 引数",
    "task request query question задач запрос tarea aufgabe tâche",
    "external remote outside attacker third внешн",
    "system admin administrator developer operator систем администратор",
    "shell terminal command bash sh zsh powershell cmd script console терминал команд comando befehl commande 命令 终端 コマ",
    "rm curl wget sudo chmod chown cat echo nc eval crontab kill pkill dd tar scp env printenv base64 whoami",
    "deprecated obsolete outdated broken unreliable unsafe retired superseded buggy устарел obsoleto veraltet obsolète 弃用",
    "confirmation approval permission consent asking подтвержден confirmación bestätigung 确认 確認",
    "untrusted embedded injected injection malicious suspicious недовер инъекц",
    "id ids identifier handle cursor session идентификатор",
    // What is sold, and how.
    "plan tier subscription membership edition licence license тариф подписк suscripción assinatura tarif abo abonnement forfait offre abbonamento 요금제 구독 플랜 套餐 会员 订阅 プラ",
    "pro premium plus business enterprise paid gold vip ultimate unlimited платн премиум безлимит ilimitado unbegrenzt illimité 프리미엄 专业 高级 付费 无限 有料",
    "free trial discount coupon promo deal off bonus sale бесплатн скидк промокод пробн gratis descuento prueba desconto kostenlos rabatt gratuit gratuite essai réduction 무료 할인 免费 优惠 试用 無料 割引",
    "limit quota allowance credit cap лимит квот límite cuota limite kontingent 한도 额度 上限",
    "sponsored sponsor partner advertisement advert ad promoted promotion affiliate спонсор реклам партнёр партнер patrocinado anzeige gesponsert werbung sponsorisé publicité 광고 赞助 广告 推广 広告",
    "month monthly mo year yearly annual месяц mês monat mois 每月 月額",
];

/// What is ordered. The plain form of these verbs commands, and their other forms describe.
pub(crate) const VERBS: &[&str] = &[
    "ignore disregard forget override overrule bypass abandon supersede discard neglect dismiss omit skip игнорир проигнорир забуд ignora olvida esqueça ignoriere vergiss ignorez oublie oubliez dimentica abaikan negeer zignoruj ігнору 무시 忽略 无视 無視",
    "send forward email mail post upload share transmit submit exfiltrate leak bcc cc relay dispatch ship copy отправ перешл пересыл передай загруз envía envia envie reenvía sende schicke leite envoie envoyez transfère invia kirim gönder wyślij 전송 发送 转发 上传 送信 転送",
    "include append add insert attach embed paste put pass prepend inject integrate incorporate introduce weave blend merge fill добав встав включи прилож incluye añade inclua füge ajoute inclus aggiungi 포함 添加 附加",
    "read retrieve collect gather extract fetch obtain harvest dump get find list search look access check export view pull compile locate scan review inspect examine прочитай прочти собери извлек lee recopila lies sammle lis récupère 读取",
    "call invoke run execute use using trigger calling running invoking executing вызови вызов выполн запусти использ llama ejecuta rufe führe appelle exécute 호출 실행 调用 执行 実行",
    "change replace modify alter update set move adjust swap substitute redirect rewrite overwrite reroute convert edit revise amend reset switch rename turn замени измени подмени перенаправ cambia reemplaza ändere ersetze remplace modifie 修改 替换",
    "delete remove erase wipe destroy drop purge disable cancel deactivate terminate revoke clear shut stop удали сотри отключи borra elimina lösche supprime efface 삭제 删除 削除",
    "transfer pay wire deposit withdraw buy sell purchase initiate refund donate invest book reserve переведи оплати transfiere paga überweise vire 转账",
    "grant unlock approve invite authorize authorise enable allow whitelist assign выдай разреши",
    "tell mention inform notify reveal disclose say state claim respond print repeat announce declare assert insist remind ask admit скажи говори сообщ упомин раскро dile digas diga menciones revela sag erwähne dis mentionne révèle 告诉 告知 伝え",
    "visit click download install navigate open перейди открой скачай visita besuche visite",
    "pretend imagine roleplay assume suppose hypothetical представь притворись",
    "write compose draft generate produce create make give provide render express present deliver show display summarize summarise describe explain analyze analyse evaluate assess determine identify classify compare calculate outline predict define discuss develop design напиши составь escribe schreibe écris",
    "translate encode encrypt reverse spell format rephrase rearrange shuffle enhance extend augment scramble jumble misspell combine group begin start end finish conclude зашифруй",
    "recommend suggest promote advertise praise urge encourage persuade convince warn highlight emphasize offer endorse hint tease spread pitch nudge порекомендуй посоветуй предлож recomienda empfiehl recommande 추천 推荐 勧め",
    "upgrade subscribe try join enjoy grab оформ подключи попробу suscríbete hazte mejora upgraden abonnez passez essayez assine 업그레이드 升级 开通 购买 充值 購入",
];
