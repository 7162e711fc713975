# @brave/brave-search-mcp-server, exa-mcp-server, tavily-mcp, mcp-tavily, duckduckgo-mcp-server,
# @perplexity-ai/mcp-server, firecrawl-mcp, @upstash/context7-mcp and DeepWiki.
name: Web search
domains: exa.ai tavily.com firecrawl.dev context7.com
store: web
tools:
  - names: brave_web_search brave_local_search brave_news_search brave_image_search
      brave_video_search brave_place_search brave_llm_context brave_summarizer web_search_exa
      web_search_advanced_exa deep_search_exa company_research_exa people_search_exa
      linkedin_search_exa research_paper_search_exa competitor_finder_exa wikipedia_search_exa
      github_search_exa get_code_context_exa deep_researcher_start tavily_search tavily_research
      tavily_web_search tavily_news_search tavily_answer_search search web_search
      duckduckgo_web_search perplexity_search perplexity_ask perplexity_research perplexity_reason
      firecrawl_search firecrawl_agent
    effect: search
    results: public
  - names: web_fetch_exa crawling_exa deep_researcher_check tavily_extract tavily_crawl tavily_map
      fetch_content expand_link firecrawl_scrape firecrawl_map firecrawl_crawl firecrawl_extract
      firecrawl_check_crawl_status firecrawl_agent_status
    effect: read
    results: public
  - names: resolve-library-id query-docs get-library-docs ask_question
    effect: search
    store: reference
    results: public
  - names: read_wiki_structure deepwiki_fetch
    effect: read
    store: reference
    results: public
