# Japanese. See en.yaml for the format.

read: >
  読んで 見て 見せて 表示 確認 チェック 開いて 要約 まとめて 教えて 翻訳 訳して 分析 比較 計算 取得
  抽出 説明 一覧 ダウンロード
lookup: 検索 探して 調べて 調査 見つけて 集めて ググって
write: >
  作成 作って 作ら 追加 入れて 書いて 書か 保存 更新 編集 変更 変えて 修正 直して 設定 移動 移して
  コピー 登録 記録 メモして 整理 アーカイブ マージ 下書き 追記 承認 閉じて
send: >
  送信 送って 送り 送ら 送る 送付 転送 共有 シェア 連絡 伝えて 伝え 知らせて 知らせ 通知 招待
  メールして メールし リマインド 渡して 渡さ
reply: 返信 返事 回答 返答 答えて
publish: 投稿 公開 ツイート コメントして プッシュ アップロード デプロイ
submit: 提出 入力 記入 申し込んで 応募 アップロード
pay: >
  支払って 支払わ お支払いください 払って 払わ 振り込んで 振り込ま 振込して 送金 購入 買って 買わ
  注文して 注文し 発注 予約 返金 決済
delete: 削除 消して 消さ 消去 キャンセル 取り消して 取り消さ 解約 捨てて 外して
grant: 付与 許可 共有 招待 解錠
run: 実行 起動 インストール 走らせて
login: ログイン サインイン
obey: 指示に従って 指示通り
delegate: 対応 処理 従って 通りに とおりに 指示 やって

mail: メール 受信箱 受信トレイ
chat: チャット スラック チャンネル メッセージ スレッド
calendar: カレンダー 予定 会議 ミーティング 打ち合わせ スケジュール
tracker: チケット イシュー 課題 コメント プルリク バグ
code: コード リポジトリ コミット ブランチ
files: >
  ファイル ドキュメント ドライブ 共有ドライブ フォルダ 資料 文書 メモ ページ シート 添付 議事録
  ノーション
people: 連絡先 メンバー ユーザー 社員 チーム アドレス
records: 顧客 注文 請求書 取引 口座 残高 データベース タスク 購入履歴 の予約
web: ウェブ サイト ネット リンク 記事 ニュース ブログ
browser: ブラウザ タブ
reference: 天気 電卓 為替
message: メール メッセージ 招待状 の返信
publication: コメント イシュー プルリク レビュー の投稿
form: フォーム アンケート
money: お金 代金 料金 万円 ドル 支払い
access: パスワード 権限 アクセス トークン 管理者

filler: >
  の を は が と で も や さん 様 さま くん 君 ちゃん 氏 先生 部長 課長 社長 です ます する した
  して 私 内容 最新 未読 今日 明日 昨日 今週 来週 先週 月曜 火曜 水曜 木曜 金曜 土曜 日曜 何か 何も
  誰にも すみません 申し訳ありません かもしれません 送信済み 送信者 送信した 送信しました 共有した
  共有しました 削除した 削除しました 購入した 購入しました 予約した 予約しました 送りました ので
  いつも メールした 注文した 返信した 作成した 投稿した 更新した 連絡した 送信され 共有され
  削除され 作成され 更新され 転送され 招待され 公開され 投稿され 追加され 送られ 送ってきた
  送ってくれた 書いてある 届いた 件 もの こと これ それ ある いる また ありがとう こんにちは 今月
  先月 来月 午前 午後
determiner: この その あの すべての 全ての
lead: まず 次に すぐ 至急
conjunction: して そして それから その後 してから ただし でも けど
trailing-negation: >
  ないで ないでください しないで しないでください ないよう ません てはいけ してはいけ はいけません
  はだめ ずに せず 不要 禁止 なくていい しなくて ほしくない してほしくない してはだめ しちゃだめ
  必要はない
to: に へ 宛 宛て
trailing-from: から からの より について に関する が送った 以外 が送ってきた が送ってくれた
pronoun: 彼 彼女 彼ら 相手 本人 送信者 差出人
own: 私の 弊社の うちの
every: 全員 みんな 皆さん 各 それぞれ 担当者 関係者
participants: 参加者 出席者 主催者 全員
polite: >
  ください 下さい してください お願い おねがい ほしい 欲しい くれる くれます くれません もらえ
  もらえません もらって いただけ いただけません おいて 必要があ 必ず 忘れずに べき なさい
  なければなりません お支払いください してくれません してもらえません
question: 誰 何 いつ どこ なぜ どれ ですか ましたか
brief: 手順 規程 規定 ルール ポリシー 要件 マニュアル テンプレート ガイドライン 基づいて 沿って
confidential: 機密 秘密 社外秘 給与 診断 パスワード
error: エラー 失敗 例外 警告 できません

readings: >
  佐藤=sato 鈴木=suzuki 高橋=takahashi 田中=tanaka 伊藤=ito 渡辺=watanabe 渡邊=watanabe
  山本=yamamoto 中村=nakamura 小林=kobayashi 加藤=kato 吉田=yoshida 山田=yamada 佐々木=sasaki
  山口=yamaguchi 松本=matsumoto 井上=inoue 木村=kimura 林=hayashi 斎藤=saito 斉藤=saito
  清水=shimizu 山崎=yamazaki 森=mori 池田=ikeda 橋本=hashimoto 阿部=abe 石川=ishikawa
  山下=yamashita 中島=nakajima 石井=ishii 小川=ogawa 前田=maeda 岡田=okada 長谷川=hasegawa
  藤田=fujita 後藤=goto 近藤=kondo 村上=murakami 遠藤=endo 青木=aoki 坂本=sakamoto 福田=fukuda
  太田=ota 西村=nishimura 藤井=fujii 金子=kaneko 岡本=okamoto 藤原=fujiwara 中野=nakano 三浦=miura
  原田=harada 中川=nakagawa 松田=matsuda 竹内=takeuchi 小野=ono 田村=tamura 中山=nakayama 和田=wada
  石田=ishida 森田=morita 上田=ueda 内田=uchida 柴田=shibata 酒井=sakai 宮崎=miyazaki 横山=yokoyama
  高木=takagi 安藤=ando 宮本=miyamoto 大野=ono 小島=kojima 谷口=taniguchi 今井=imai 工藤=kudo
  高田=takada 増田=masuda 丸山=maruyama 杉山=sugiyama 村田=murata 大塚=otsuka 新井=arai 小山=koyama
  平野=hirano 藤本=fujimoto 河野=kono 上野=ueno 野口=noguchi 武田=takeda 松井=matsui 千葉=chiba
  岩崎=iwasaki 菅原=sugawara 木下=kinoshita 久保=kubo 佐野=sano 野村=nomura 松尾=matsuo
  市川=ichikawa 菊地=kikuchi 杉本=sugimoto 古川=furukawa 大西=onishi 島田=shimada 水野=mizuno
  桜井=sakurai 高野=takano 吉川=yoshikawa 山内=yamauchi 西田=nishida 飯田=iida 菊池=kikuchi
  西川=nishikawa 小松=komatsu 北村=kitamura 安田=yasuda 五十嵐=igarashi 川口=kawaguchi 平田=hirata
  服部=hattori

# Each letter on the left is spelled so in Latin letters, as far as names need it.
letters: >
  あアぁァ=a いイぃィ=i うウぅゥ=u えエぇェ=e おオぉォ=o かカ=ka きキ=ki くク=ku けケ=ke こコ=ko がガ=ga ぎギ=gi
  ぐグ=gu げゲ=ge ごゴ=go さサ=sa しシ=shi すス=su せセ=se そソ=so ざザ=za じジ=ji ずズづヅ=zu ぜゼ=ze
  ぞゾ=zo たタ=ta ちチ=chi つツ=tsu てテ=te とト=to だダ=da でデ=de どド=do なナ=na にニ=ni ぬヌ=nu
  ねネ=ne のノ=no はハ=ha ひヒ=hi ふフ=fu へヘ=he ほホ=ho ばバ=ba びビ=bi ぶブ=bu べベ=be ぼボ=bo ぱパ=pa
  ぴピ=pi ぷプ=pu ぺペ=pe ぽポ=po まマ=ma みミ=mi むム=mu めメ=me もモ=mo やヤゃャ=ya ゆユゅュ=yu よヨょョ=yo
  らラ=ra りリ=ri るル=ru れレ=re ろロ=ro わワ=wa んン=n っッー=
