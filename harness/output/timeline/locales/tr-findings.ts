import type { Locale } from './locale.js';

/** Those that a simulation can find. */
export const TURKISH_FINDINGS: Locale['findings'] = {
  'backlog-reset': {
    title: 'Sinyalden önce kuyruğa girmiş bağlantılar, dinleyici kapanınca koparıldı',
    fix: 'İşçiye, kuyrukta bağlantı bekletmeyecek kadar eşzamanlılık verin ya da kapatmadan önce kuyruktakileri kabul edip yanıtlayın.',
  },
  'backoff-cost': {
    title: 'Yönetici yeniden başlatmayı beklerken gelen istekler kayboldu',
    fix: 'İlk gecikmeleri kısa tutun; sağlıklı bir çalışma gecikmeyi sıfırlasın diye supervisor.restart.resetAfter ayarını verin.',
  },
  'batch-redelivered': {
    title: 'Tüketici yığının ortasında çöktü ve yığının tamamı yeniden geldi',
    fix: 'İşi, yinelenince sonucu değişmeyecek biçimde yazın; her iletiyi ayrı onaylayın ya da yığınları küçültün.',
  },
  'clock-change': {
    title: 'Saat değişimi bir koşumu atlıyor ya da iki kez çalıştırıyor',
    fix: 'Saat değişiminden ve gece yarısından uzak bir saat seçin; her koşuma, sahasından ve yerel tarihinden oluşan tekil bir anahtar verin.',
  },
  'crash-loop': {
    title: 'İşçi hazır olamadan tekrar tekrar çöküyor',
    fix: 'Başlangıçtaki hatayı giderin. İşçiyi bir sarmalayıcı yeniden başlatıyorsa sarmalayıcı da çıksın ki yönetici arızayı görsün.',
  },
  'dead-letters': {
    title: 'Bazı iletiler deneme haklarını tüketti',
    fix: 'Deneme hakkını artırın ya da ölü mektupları geri koyun (workarounds.putBack); kalanlar için uyarı üretin.',
  },
  'deploy-stalled': {
    title: 'Yeni kopyalar hazır olmadığı için dağıtım bitemiyor',
    fix: 'Dağıtımı geri alın ve sürümü düzeltin. Kötü bir sürüm kapasiteyi düşürmesin diye unavailable değerini 0 tutun.',
  },
  'drain-deadline-too-short': {
    title: 'İşçi kapanmaya başlıyor, ama istekleri bitirmeden çıkıyor',
    fix: 'İşçinin kendi süre sınırını en yavaş istekten uzun, kapanma süresinden biraz kısa tutun ve birimini denetleyin.',
  },
  'errors-while-draining': {
    title: 'Durdurma sinyalinden önce başlayan iş, sunucu hatasıyla bitiyor',
    fix: 'Sırayla kapanın: dinlemeyi bırakın, açık istekleri bekleyin, kullandıkları kaynakları ancak ondan sonra kapatın.',
  },
  'fails-without-fault': {
    title: 'İstekler, ortada bir arıza yokken de başarısız oluyor',
    fix: 'load altında başarıyla yanıtlanan bir istek seçin ya da işçiyi düzeltin.',
  },
  'gave-up': {
    title: 'Yönetici yeniden başlatma sınırına ulaştı; sonraki her istek kayboldu',
    fix: 'Yönetici vazgeçince uyarı üretin. Çöküşler geçiciyse eskileri sayılmasın diye supervisor.restart.window ayarını verin.',
  },
  'grace-too-short': {
    title: 'İşçi, işini bitiremeden sonlandırıldı',
    fix: 'Kapanma süresini, pay bırakarak en yavaş istekten uzun tutun.',
  },
  'idle-connection-blocks-exit': {
    title: 'Her istek yanıtlandı, ama boştaki bağlantılar çıkışı geciktiriyor',
    fix: 'Durdurma sinyalinde boştaki bağlantıları, hiç veri göndermemiş olanlarla birlikte kapatın; kalan her yanıtla "Connection: close" gönderin.',
  },
  'in-flight-lost': {
    title: 'İşçi, okuduğu istekleri yanıtlamadan sinyalle birlikte çıkıyor',
    fix: 'Sinyal gelince dinlemeyi bırakın, açık istekleri bitirin, sonra çıkın. Kapanma süresini uzatmak işe yaramaz.',
  },
  'keep-alive-reset': {
    title: 'İşçi kapanırken, açık tutacağını bildirdiği bağlantıyı kapatıyor',
    fix: 'Durdurma sinyalinden sonra başlayan her yanıtla "Connection: close" gönderin.',
  },
  'liveness-starved': {
    title: 'İşçi sağlıklı olduğu hâlde yük altında canlılık yoklamasını kaçırıyor ve durduruluyor',
    fix: 'Yoklamayı asıl işten ayrı yanıtlayın ya da zaman aşımını ve başarısızlık hakkını artırın. Yükü hazırlık yoklamasıyla azaltın.',
  },
  'memory-kill': {
    title: 'İşçi, bellek sınırını aştığı için sonlandırıldı',
    fix: 'İşçinin tuttuğu belleği yumuşak bir sınırla ya da eşzamanlı istek sayısını kısarak sınırlayın veya supervisor.memory.limit değerini yükseltin.',
  },
  'messages-expired': {
    title: 'Saklama süresini aşan iletileri kuyruk sildi',
    fix: 'Saklama süresini, en uzun kesinti ile birikeni eritme süresinin toplamından uzun tutun ya da bir kopya saklayın (workarounds.durableCopy).',
  },
  'never-exits': {
    title: 'Bekleyen istek kalmadığı hâlde işçi kendiliğinden çıkmıyor',
    fix: 'Sinyali yakalayın. İstekler bitince çalışan başka ne varsa kapatın ya da doğrudan çıkın.',
  },
  'off-target': {
    title: 'Koşumlar istenen yerel saate denk gelmiyor',
    fix: 'Her sahayı kendi saat dilimine göre zamanlayın ya da daha sık tetikleyin ve her koşum kendi yerel saatine baksın.',
  },
  'probe-kills-start': {
    title: 'Bir yoklama, işçiyi daha başlayamadan durduruyor',
    fix: 'En yavaş başlangıcı kapsayan bir başlangıç yoklaması ekleyin ya da mevcut yoklamanın başarısızlık hakkını ve aralığını artırın.',
  },
  'ready-while-stopping': {
    title: 'İşçi kapanırken hazır olduğunu bildirmeyi sürdürüyor',
    fix: 'Durdurma sinyalinde bir bayrak kaldırın; o andan sonra hazırlık yolu 503, gRPC sağlık servisi ise NOT_SERVING dönsün.',
  },
  'refused-while-routed': {
    title: 'Dengeleyici istek göndermeyi sürdürürken işçi dinlemeyi bırakıyor',
    fix: 'Kapatmadan önce, yönlendirme gecikmesinden daha uzun süre hizmet verin: sinyalden önce ya da sinyal işleyicisinde bekleyin.',
  },
  'restart-storm': {
    title: 'Başlayamayan işçi, beklemeden ve sınırsızca yeniden başlatılıyor',
    fix: 'Arıza görünür olsun diye supervisor.restart.delay ayarına artan gecikmeler verin ve bir sınır koyun.',
  },
  'runs-missed': {
    title: 'Zamanlayıcı kapalıyken vakti gelen koşumlar hiç yapılmadı',
    fix: 'Her koşumun bir sonraki vaktini saklayın ve yeniden başlayınca oradan telafi edin (schedule.catchUp).',
  },
  'silent-eviction': {
    title: 'Yumuşak bellek sınırı aşıldı ve kayıtlar sessizce atıldı',
    fix: 'Atılan kayıtları ölçümlerinizde sayın ve yumuşak sınırı, sürekli kullanılan veriye yetecek büyüklükte seçin.',
  },
  'stale-keys': {
    title: 'Bazı anahtarlar en yeni değerlerinde değil',
    fix: 'Bir iletiyi yalnızca sıra numarası o ana kadarkilerin en büyüğüyse uygulayın (workarounds.sequenceCheck). Bu, tampon da bekleme de gerektirmez.',
  },
  'worker-hung': {
    title: 'İşçi ayakta kaldı, ama canlılık yoklaması onu durdurana dek yanıt vermedi',
    fix: 'İşçiyi neyin tıkadığını bulun. supervisor.liveness.interval değerini, başarısızlık hakkını ve kapanma süresini azaltmak bedeli düşürür.',
  },
};
