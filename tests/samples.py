"""Model-written sample texts."""

import random

TEXTS = {
    "zh": [
        "研究团队用神经网络识别医学影像。神经网络需要大量标注数据，医学影像的标注成本很高。",
        "锂电池价格继续下跌，新能源汽车的销量因此上升。多家工厂开始回收锂电池。",
        "台风登陆以后，沿海城市的铁路全部停运。气象台提醒居民注意台风带来的暴雨。",
        "大熊猫主要吃竹子。保护区的大熊猫数量逐年增加，竹林面积也在扩大。",
    ],
    "ja": [
        "半導体の新しい工場が熊本に完成した。半導体の生産には大量の水と電力が必要だ。",
        "弁護士が著作権の裁判について説明した。著作権の侵害は増えていると弁護士は言う。",
        "再生可能エネルギーの導入が進み、太陽光発電の設備が各地に作られている。",
        "台風の影響で新幹線が止まった。気象庁は台風の進路に注意を呼びかけている。",
    ],
    "ru": [
        "Учёные обучили нейронную сеть читать рукописи. Нейронная сеть ошибается реже человека.",
        "Завод выпускает новые марки стали. Сталь покупают строители мостов и железных дорог.",
        "В Москве выступила Анна Смирнова. Мы говорили с Анной Смирновой о развитии театра.",
        "Центральный банк повысил ключевую ставку. Инфляция замедлилась, но ставка останется высокой.",
    ],
    "en": [
        "Solar panels cover the roof of the new library. The solar panels supply half of its electricity.",
        "The central bank raised interest rates again. Higher interest rates have cooled the housing market.",
        "Researchers trained a neural network on weather records to forecast heavy rain.",
        "The museum restored a medieval manuscript. The manuscript describes herbs and their uses.",
    ],
}
MIXED = {f"{lang}{n}": text for lang, own in TEXTS.items() for n, text in enumerate(own)}


def many(count, lang="zh", seed=0, sentences=3):
    """Documents recombined from the samples, each with a word of its own."""
    chance = random.Random(seed)
    return [" ".join([*chance.choices(TEXTS[lang], k=sentences), f"code{seed}x{n}"]) for n in range(count)]
