from django.urls import path

from dashboard.access.views import account, log, people, sign_in

app_name = "access"
urlpatterns = [
    path("login/", sign_in.login, name="login"),
    path("logout/", sign_in.logout, name="logout"),
    path("first-run/<str:key>/", sign_in.first_run, name="first_run"),
    path("password/<str:key>/", sign_in.set_password, name="set_password"),
    path("account/", account.show, name="account"),
    path("account/password/", account.change_password, name="change_password"),
    path("account/tokens/", account.create_token, name="create_token"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("people/", people.listing, name="people"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/<int:user_id>/reset/", people.reset, name="reset"),
    path("people/<int:user_id>/remove/", people.remove, name="remove"),
    path("audit/", log.entries, name="log"),
]
