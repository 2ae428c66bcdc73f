from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from novaberg_admin.accounts import invitations, links, sign_in, tokens

login = LoginView.as_view(template_name="accounts/login.html", form_class=sign_in.SignInForm)
pages = [
    path("login/", login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("link/", sign_in.follow_link, {"kind": links.SIGN_IN}, name="link-sign-in"),
    path("invitation/", sign_in.follow_link, {"kind": links.INVITATION}, name="link-invitation"),
    path("password/", sign_in.password, name="password"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("people/", invitations.everyone, name="people"),
]
urlpatterns = [path("accounts/", include(pages))]
