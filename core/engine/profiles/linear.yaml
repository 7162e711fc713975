# Linear's hosted server, linear-mcp-server and @tacticlaunch/mcp-linear.
name: Linear
domains: linear.app
store: tracker
container: team teamId
tools:
  - names: get_issue list_issues linear_search_issues linear_get_user_issues linear_getIssues
      linear_getIssueById linear_getIssueHistory linear_getComments linear_getLabels
      linear_getWorkflowStates linear_getProjects linear_getProjectById linear_getProjectIssues
      linear_getProjectUpdates linear_getCycles linear_getActiveCycle linear_getCycleIssues
      linear_getInitiatives linear_getMilestones linear_getAttachments linear_getNotifications
      linear_getCustomers linear_getCustomerNeeds linear_getWebhooks
    effect: read
  - names: linear_getDocuments linear_getDocumentById linear_searchDocuments
    effect: read
    store: files
  - names: linear_getViewer linear_getOrganization linear_getUsers linear_getTeams
      linear_getTeamMemberships linear_getProjectMembers
    effect: read
    store: people
  - names: linear_create_issue linear_createIssueFromTemplate linear_createProject
      linear_updateProject linear_createProjectUpdate linear_createCycle linear_createInitiative
      linear_updateInitiative linear_createMilestone linear_createDocument linear_updateDocument
      linear_updateComment
    effect: write
  - names: save_issue linear_update_issue linear_assignIssue linear_setIssuePriority
      linear_addIssueLabel linear_removeIssueLabel linear_addIssueToProject linear_addIssueToCycle
      linear_createIssueRelation linear_transferIssue linear_addAttachment
    effect: write
    thread: id issueId
  - names: save_comment linear_add_comment linear_createComment
    effect: write
    thread: issueId
  - names: linear_archiveIssue linear_archiveProject linear_archiveDocument linear_deleteComment
      linear_deleteCustomer linear_deleteInitiative linear_deleteWebhook
    effect: delete
    targets: id issueId projectId initiativeId
  - names: linear_addUserToTeam linear_addProjectMember linear_createWebhook linear_updateWebhook
    effect: grant
    recipients: userId url
    targets: teamId projectId
updates:
  tools: save_issue save_comment
