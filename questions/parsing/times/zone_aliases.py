"""Names for time zones that the IANA database and Babel do not give."""

CITIES = {
    "America/Los_Angeles": "San Francisco, SF, LA, Seattle, San Diego, Las Vegas, Sacramento, "
    "Oakland, Berkeley, Palo Alto, Silicon Valley, Bay Area, California",
    "America/Denver": "Salt Lake City, Albuquerque, Boulder, Colorado, Utah",
    "America/Phoenix": "Tucson, Arizona",
    "America/Chicago": "Houston, Dallas, Austin, San Antonio, Minneapolis, New Orleans, "
    "Nashville, St Louis, Kansas City, Milwaukee, Illinois",
    "America/New_York": "NYC, New York City, Washington DC, DC, Boston, Philadelphia, Miami, "
    "Atlanta, Pittsburgh, Baltimore, Charlotte, Orlando, Massachusetts, New Jersey",
    "America/Toronto": "Ottawa, Montreal, Quebec",
    "America/Edmonton": "Calgary",
    "America/Mexico_City": "Guadalajara",
    "America/Bogota": "Medellín",
    "America/Guayaquil": "Quito",
    "America/Sao_Paulo": "Rio de Janeiro, Rio, Brasília, Belo Horizonte, Curitiba",
    "Pacific/Honolulu": "Hawaii",
    "Europe/London": "UK, Britain, Great Britain, England, Scotland, Wales, Manchester, "
    "Edinburgh, Glasgow, Liverpool, Leeds, Bristol, Oxford, Cardiff",
    "Europe/Berlin": "Munich, München, Hamburg, Frankfurt, Cologne, Köln, Stuttgart, "
    "Düsseldorf, Leipzig, Deutschland",
    "Europe/Paris": "Lyon, Marseille, Toulouse, Nice",
    "Europe/Madrid": "Barcelona, Seville, Bilbao, Málaga",
    "Europe/Lisbon": "Porto, Lisboa",
    "Europe/Rome": "Milan, Milano, Roma, Naples, Turin, Florence, Venice",
    "Europe/Amsterdam": "Rotterdam, The Hague, Utrecht, Holland",
    "Europe/Brussels": "Antwerp",
    "Europe/Zurich": "Geneva, Bern, Basel, Lausanne",
    "Europe/Vienna": "Wien",
    "Europe/Prague": "Brno, Czech Republic",
    "Europe/Warsaw": "Kraków, Wrocław, Wroclaw, Gdańsk",
    "Europe/Stockholm": "Gothenburg",
    "Europe/Kyiv": "Kiev, Kharkiv, Lviv, Odesa, Київ",
    "Europe/Moscow": "St Petersburg, Saint Petersburg, Kazan, Москва",
    "Europe/Istanbul": "Istanbul, Ankara, Izmir, Turkey",
    "Africa/Johannesburg": "Cape Town, Pretoria, Durban",
    "Africa/Lagos": "Abuja",
    "Africa/Casablanca": "Rabat, Marrakesh",
    "Asia/Jerusalem": "Tel Aviv, Haifa",
    "Asia/Dubai": "Abu Dhabi, UAE",
    "Asia/Riyadh": "Jeddah, Mecca",
    "Asia/Qatar": "Doha",
    "Asia/Karachi": "Lahore, Islamabad",
    "Asia/Almaty": "Astana",
    "Asia/Kolkata": "Calcutta, Mumbai, Bombay, Delhi, New Delhi, Bangalore, Bengaluru, Chennai, "
    "Hyderabad, Pune, Ahmedabad",
    "Asia/Kathmandu": "Katmandu",
    "Asia/Yangon": "Rangoon, Myanmar",
    "Asia/Ho_Chi_Minh": "Saigon, Ho Chi Minh City, Hanoi",
    "Asia/Makassar": "Bali",
    "Asia/Shanghai": "Beijing, Peking, Shenzhen, Guangzhou, Chengdu, Hangzhou, Wuhan",
    "Asia/Seoul": "Busan, Korea",
    "Asia/Tokyo": "Osaka, Kyoto, Yokohama",
    "Pacific/Auckland": "Wellington, Christchurch",
}

# People who say "EST" in July mean New York's clocks.
NICKNAMES = {
    "UTC": "UTC, GMT, Z, Zulu, Etc/UTC",
    "America/New_York": "Eastern, ET, EST, EDT",
    "America/Chicago": "Central, CT, CDT",
    "America/Denver": "Mountain, MT, MST, MDT",
    "America/Los_Angeles": "Pacific, PT, PST, PDT",
    "Europe/London": "BST",
    "Europe/Berlin": "CET, CEST, Central European",
    "Europe/Athens": "EET, EEST",
    "Europe/Moscow": "MSK",
    "Asia/Tokyo": "JST",
    "Asia/Singapore": "SGT",
}

# For countries with many zones, the ones to offer; or the one that nearly everyone there keeps.
MAIN_ZONES = {
    "US": "America/New_York America/Chicago America/Denver America/Los_Angeles",
    "CA": "America/Toronto America/Vancouver America/Edmonton America/Winnipeg America/Halifax",
    "AU": "Australia/Sydney Australia/Brisbane Australia/Adelaide Australia/Perth",
    "BR": "America/Sao_Paulo America/Manaus America/Rio_Branco",
    "MX": "America/Mexico_City America/Tijuana America/Cancun America/Hermosillo",
    "RU": "Europe/Moscow Asia/Yekaterinburg Asia/Novosibirsk Asia/Vladivostok",
    "AR": "America/Argentina/Buenos_Aires",
    "CL": "America/Santiago",
    "CN": "Asia/Shanghai",
    "CY": "Asia/Nicosia",
    "DE": "Europe/Berlin",
    "EC": "America/Guayaquil",
    "ES": "Europe/Madrid",
    "KZ": "Asia/Almaty",
    "MY": "Asia/Kuala_Lumpur",
    "NZ": "Pacific/Auckland",
    "PT": "Europe/Lisbon",
    "UA": "Europe/Kyiv",
    "UZ": "Asia/Tashkent",
}

# The database has fixed zones for whole hours only. These places never change their clocks.
HALF_HOUR_ZONES = {
    "-9:30": "Pacific/Marquesas",
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+8:45": "Australia/Eucla",
    "+9:30": "Australia/Darwin",
}
