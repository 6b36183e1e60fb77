/** Written for the tests, and never fitted on. */
export const WRITTEN_SAMPLES = {
  'English chat': `Hi! We're planning a week in Portugal in late May with our two kids, who are six and nine. We don't want to spend the whole time driving, and my husband can't eat gluten. Where would you stay?
That sounds like a lovely trip. I'd split the week between Lisbon and a quiet town on the coast, so that you only have to move once. The train takes about three hours, and children usually enjoy it more than the car. Grilled fish, rice and potatoes are on nearly every menu, so eating out should be easy.
Great, thanks. Oh, and please keep it under two thousand euros, not counting flights. Last year we went way over and I'd rather not do that again.
Understood. An apartment with a kitchen will help a lot, since you can make breakfast and the odd dinner yourselves. Shall I sketch a plan for each day, with one outing in the morning and the afternoon left free?`,
  'agent prose': `## Rules and decisions
- [m12] User: "don't touch the migrations folder, and use pnpm rather than npm"
- [m31] User: "keep the public API of \`createOrder\` as it is"

## State
The flaky test came from \`src/billing/invoice-queue.ts\`: \`flushPending()\` returned before the last batch was written, so \`getInvoiceTotal\` sometimes read a stale row. I now await the write and added a regression test in \`test/billing/invoice-queue.test.ts\`.
- Ran \`pnpm vitest run test/billing --reporter=dot\`: ok, 48 passed
- Ran \`git push origin fix/invoice-flush\`: rejected by the user
- Changed: packages/api/src/routes/orders.ts, docs/billing.md (not committed)
The retry limit is still hard-coded to 5 in \`RetryPolicy\`; commit 4be19c2 introduced it.`,
  code: `export async function loadOrders(db: Database, options: { customerId: string; limit?: number }) {
  const { customerId, limit = 50 } = options
  // Newest first, so that the page shows what people look for.
  const rows = await db.query('SELECT * FROM orders WHERE customer_id = $1 ORDER BY created_at DESC', [customerId])
  if (rows.length === 0) throw new NotFoundError('No orders for this customer')
  return rows.slice(0, limit).map((row) => ({ id: row.id, total: row.cents / 100 }))
}

def moving_average(values: list[float], window: int = 3) -> list[float]:
    if window <= 0:
        raise ValueError(f"window must be positive, got {window}")
    return [sum(values[i : i + window]) / window for i in range(len(values) - window + 1)]`,
  diff: `diff --git a/internal/cache/store.go b/internal/cache/store.go
index 83db48f..bf2a9c1 100644
--- a/internal/cache/store.go
+++ b/internal/cache/store.go
@@ -41,9 +41,12 @@ func (s *Store) Get(key string) ([]byte, error) {
-\tentry := s.entries[key]
-\treturn entry.value, nil
+\ts.mu.RLock()
+\tdefer s.mu.RUnlock()
+\tentry, ok := s.entries[key]
+\tif !ok || time.Now().After(entry.expires) {
+\t\treturn nil, fmt.Errorf("get %q: %w", key, ErrMissing)
+\t}
+\treturn entry.value, nil
 }`,
  'simplified Chinese': `我们下个月打算搬到一个新的城市，所以最近一直在网上看房子。孩子明年要上小学，我希望住的地方离学校近一点，走路不要超过十五分钟。预算有限，每个月的房租最好控制在五千元以内。
另外，请你帮我看看昨天写的那段代码。用户登录以后页面有时候会变成空白，刷新一下又好了。我怀疑是缓存的问题，但是没有找到证据。修改的时候不要动数据库的结构，也不要添加新的依赖。改完以后先运行测试，再告诉我原因是什么。
窗外的雨已经停了，街道两旁的树叶被洗得发亮。卖早点的老人推着小车慢慢走过，空气里飘着豆浆和油条的香味。`,
  'traditional Chinese': `我們下個月打算搬到另一個城市，所以最近一直在網路上看房子。孩子明年要上小學，我希望住的地方離學校近一點，走路不要超過十五分鐘。預算有限，每個月的房租最好控制在兩萬元以內。
另外，請你幫我看看昨天寫的那段程式碼。使用者登入之後頁面有時候會變成空白，重新整理一下又好了。我懷疑是快取的問題，但是沒有找到證據。修改的時候不要動資料庫的結構，也不要加入新的套件。
窗外的雨已經停了，街道兩旁的樹葉被洗得發亮。賣早餐的老人推著小車慢慢走過，空氣裡飄著豆漿和油條的香味。`,
  Japanese: `来月、別の町へ引っ越すことになったので、最近は毎晩インターネットで部屋を探しています。子どもが来年小学校に入るため、学校まで歩いて十五分以内の場所がいいと思っています。
それから、昨日書いたコードを見てもらえますか。ログインした後に画面が真っ白になることがあり、再読み込みすると直ります。キャッシュが原因だと思いますが、まだ確認できていません。データベースの構造は変更しないでください。修正が終わったら、まずテストを実行してください。
雨はもう上がっていて、道の両側の木々が朝の光に輝いていた。`,
  Korean: `다음 달에 다른 도시로 이사를 가게 되어서 요즘 매일 저녁 인터넷으로 집을 알아보고 있습니다. 아이가 내년에 초등학교에 들어가기 때문에 학교까지 걸어서 십오 분이 넘지 않는 곳이면 좋겠어요.
그리고 어제 작성한 코드를 좀 봐 주시겠어요? 로그인한 뒤에 화면이 가끔 하얗게 변하는데 새로 고침을 하면 다시 정상으로 돌아옵니다. 캐시 문제인 것 같지만 아직 확인하지 못했습니다. 데이터베이스 구조는 바꾸지 말고, 수정이 끝나면 먼저 테스트를 실행해 주세요.
비는 벌써 그쳤고 길가의 나뭇잎들이 아침 햇살에 반짝이고 있었다.`,
}

/** The same everyday message in languages that have no stated bound. */
export const OTHER_LANGUAGE_SAMPLES = {
  Spanish: `El mes que viene nos mudamos a otra ciudad, así que llevo días buscando piso. La niña empieza el colegio en septiembre y me gustaría poder ir andando. Además, ¿podrías revisar el código que escribí ayer? Después de iniciar sesión, la página se queda en blanco de vez en cuando. No cambies la estructura de la base de datos y ejecuta las pruebas antes de terminar.`,
  German: `Nächsten Monat ziehen wir in eine andere Stadt, deshalb suche ich seit Tagen eine Wohnung. Unsere Tochter kommt im Herbst in die Schule, und der Weg sollte nicht zu weit sein. Könntest du dir außerdem den Code von gestern ansehen? Nach der Anmeldung bleibt die Seite manchmal leer. Bitte ändere nichts an der Datenbank und führe zuerst die Tests aus.`,
  Polish: `W przyszłym miesiącu przeprowadzamy się do innego miasta, więc od kilku dni szukam mieszkania. Córka idzie jesienią do szkoły i chciałbym, żeby miała blisko. Czy możesz też przejrzeć kod, który napisałem wczoraj? Po zalogowaniu strona czasami pozostaje pusta. Nie zmieniaj struktury bazy danych i najpierw uruchom testy.`,
  Vietnamese: `Tháng sau gia đình tôi sẽ chuyển đến một thành phố khác nên mấy hôm nay tôi đang tìm nhà. Con gái tôi sắp vào lớp một và tôi muốn ở gần trường. Bạn có thể xem lại đoạn mã tôi viết hôm qua không? Sau khi đăng nhập, đôi khi trang bị trắng. Đừng thay đổi cấu trúc cơ sở dữ liệu và hãy chạy kiểm thử trước.`,
  Russian: `В следующем месяце мы переезжаем в другой город, поэтому я уже несколько дней ищу квартиру. Дочка осенью идёт в школу, и хотелось бы жить поближе. Можешь ещё посмотреть код, который я написал вчера? После входа страница иногда остаётся пустой. Не меняй структуру базы данных и сначала запусти тесты.`,
  Arabic: `سننتقل في الشهر القادم إلى مدينة أخرى، ولذلك أبحث عن شقة منذ عدة أيام. ستدخل ابنتي المدرسة في الخريف وأريد أن نسكن بالقرب منها. هل يمكنك أيضا مراجعة البرنامج الذي كتبته أمس؟ بعد تسجيل الدخول تظهر الصفحة فارغة أحيانا. لا تغير بنية قاعدة البيانات وشغل الاختبارات أولا.`,
}
